"""Tells a file's format by its first bytes, or by its name."""

import re

HEAD = 32  # bytes

# The first that matches counts.
_SIGNATURES = {
    "camera raw": rb"II\*\0.{4}CR|IIR[OS]|MMOR|IIU\0|FUJIFILMCCD|.{4}ftypcrx ",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "JPEG": rb"\xff\xd8\xff",
    "16-bit PNG": rb"\x89PNG.{20}\x10",
    "2- or 4-bit grey PNG": rb"\x89PNG.{20}[\x02\x04]\0",
    "PNG": rb"\x89PNG",
    "GIF": rb"GIF8[79]a",
    "WebP": rb"RIFF.{4}WEBP",
    "PPM": rb"P[1-6f]\s+[#\d]",
    "AVIF": rb".{4}ftyp.*avi[fs]",
    "HEIC": rb".{4}ftyp(hei[cxms]|hev[cx]|m[is]f1)",
    "JPEG 2000": rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51",
    "JPEG XL": rb"\xff\x0a|\0\0\0\x0cJXL ",
}
MAY_BE_DEEP = ("TIFF", "16-bit PNG", "PPM", "JPEG 2000")  # of more than 8 bits to a sample

_SUFFIXES = "jpg jpeg jpe jfif png webp tif tiff bmp gif ppm pgm pbm pnm avif jp2 heic heif jxl"
RAW_SUFFIXES = (".cr2", ".cr3", ".nef", ".arw", ".dng", ".orf", ".raf", ".rw2", ".pef", ".srw")
RAW_REFUSAL = "it is a camera raw file; export it as JPEG or TIFF"
# Formats that we cannot read are here too, so that such photos are never dropped in silence.
IMAGE_SUFFIXES = (*(f".{suffix}" for suffix in _SUFFIXES.split()), *RAW_SUFFIXES)


def format_of(head: bytes) -> str | None:
    return next((name for name, s in _SIGNATURES.items() if re.match(s, head, re.DOTALL)), None)
