"""Pretrained models: tiny ones made here, and published ones from the hub."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from pipeline import require_packages
from skimage import data

from hscbench import InputError, describe, read_image
from hscbench.features.dinov2 import MODEL, REVISION, dinov2
from hscbench.features.models._onnx_graph import INPUT, OnnxBuilder, session_of
from hscbench.features.models.embedding import embed
from hscbench.features.models.network import load_network
from hscbench.features.stored import read_stored
from hscbench.planning.paths import REFERENCE

IMAGES = [data.astronaut(), data.coffee(), np.zeros((1, 1, 3), np.uint8), data.chelsea()[:3]]
RECIPE = '{"image_processor_type": "BitImageProcessor", "size": 32, "crop_size": 28}'


@pytest.fixture(scope="module")
def transformers():
    require_packages("torch", "transformers", "onnxruntime")
    return pytest.importorskip("transformers")


@pytest.fixture(scope="module")
def tiny_model(transformers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    transformers.set_seed(0)
    config = transformers.Dinov2Config(hidden_size=32, num_hidden_layers=1, num_attention_heads=2)
    transformers.Dinov2Model(config).save_pretrained(folder)
    (folder / "preprocessor_config.json").write_text(RECIPE)
    return str(folder)


@pytest.fixture
def offline(transformers, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)


def test_planning_does_not_import_torch():
    script = "import sys, hscbench.features.dinov2; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_without_the_extra_it_says_how_to_install(monkeypatch):
    monkeypatch.setattr("hscbench.support.extras.find_spec", lambda name: None)
    with pytest.raises(InputError, match=r'pip install "\.\[dinov2\]"'):
        describe(IMAGES[0], "dinov2")


def test_a_local_folder_gives_vectors_of_length_one(tiny_model):
    vectors = dinov2.batch(IMAGES, model=tiny_model)
    assert (vectors.shape, vectors.dtype) == ((4, 32), np.float32)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-6)
    assert len(np.unique(vectors, axis=0)) == 4


def test_batch_mates_and_cores_change_nothing_on_the_cpu(tiny_model, monkeypatch):
    if sys.modules["torch"].cuda.is_available():
        pytest.skip("a GPU runs the whole batch at once")
    together = dinov2.batch(IMAGES, model=tiny_model)
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    np.testing.assert_array_equal(together, [dinov2(image, tiny_model) for image in IMAGES])


def test_a_model_that_is_not_at_hand_is_named(offline):
    with pytest.raises(InputError, match="Cannot load the model nobody/nothing"):
        dinov2(IMAGES[0], model="nobody/nothing")


@pytest.mark.parametrize(("layers", "complaint"), [(3, "does not hold"), (1, "would not use")])
def test_a_checkpoint_must_fit_its_network_exactly(transformers, tmp_path, layers, complaint):
    config = transformers.Dinov2Config(hidden_size=32, num_hidden_layers=2, num_attention_heads=2)
    network = transformers.Dinov2Model(config)
    network.config.num_hidden_layers = layers
    network.config.stage_names = ["stem", *(f"stage{n + 1}" for n in range(layers))]
    network.config.out_indices = [layers]
    network.save_pretrained(tmp_path)
    (tmp_path / "preprocessor_config.json").write_text(RECIPE)
    with pytest.raises(InputError, match=complaint):
        embed(IMAGES[0], tmp_path)


def test_a_masked_autoencoder_hides_nothing(transformers, tmp_path):
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.ViTMAEConfig(
        image_size=28, patch_size=7, decoder_num_hidden_layers=1, **sizes
    )
    transformers.ViTMAEForPreTraining(config).save_pretrained(tmp_path)
    (tmp_path / "preprocessor_config.json").write_text(RECIPE)
    np.testing.assert_array_equal(embed(IMAGES[0], tmp_path), embed(IMAGES[0], tmp_path))


def test_a_model_of_images_and_text_gives_its_image_features(transformers, tmp_path):
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    vision = sizes | {"image_size": 28, "patch_size": 7}
    config = transformers.CLIPConfig(text_config=sizes, vision_config=vision, projection_dim=12)
    transformers.CLIPModel(config).save_pretrained(tmp_path)
    (tmp_path / "preprocessor_config.json").write_text(RECIPE)
    assert embed(IMAGES[0], tmp_path).shape == (12,)


TINY = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
VIT = TINY | {"image_size": 28, "patch_size": 7}


def dinov3(T):
    processor = T.DINOv3ViTImageProcessor(size={"height": 28, "width": 28})
    return T.DINOv3ViTModel(T.DINOv3ViTConfig(**VIT)), processor, lambda m, x: m(**x).pooler_output


def projected_clip(T):
    model = T.CLIPVisionModelWithProjection(T.CLIPVisionConfig(**VIT, projection_dim=12))
    return model, None, lambda m, x: m(**x).image_embeds


def without_pooler(T):
    model = T.ViTModel(T.ViTConfig(**VIT), add_pooling_layer=False)
    return model, None, lambda m, x: m(**x).last_hidden_state[:, 0]


def subclass(T):
    model = type("Flowers", (T.ViTForImageClassification,), {})(T.ViTConfig(**VIT))
    return model, None, lambda m, x: m.vit(**x).last_hidden_state[:, 0]


def naflex(T):
    vision = TINY | {"patch_size": 8, "num_patches": 16}
    model = T.Siglip2Model(T.Siglip2Config(text_config=TINY, vision_config=vision))
    processor = T.Siglip2ImageProcessorPil(patch_size=8, max_num_patches=16)
    return model, processor, lambda m, x: m.get_image_features(**x).pooler_output


def grey(T):
    processor = T.ViTImageProcessorPil(size=28, image_mean=[0.5], image_std=[0.5])
    return T.ViTModel(T.ViTConfig(**VIT, num_channels=1)), processor, lambda m, x: m(**x)[1]


@pytest.mark.parametrize("make", [dinov3, projected_clip, without_pooler, subclass, naflex, grey])
def test_a_checkpoint_gives_the_vector_of_its_own_class(transformers, tmp_path, make):
    model, processor, vector = make(transformers)
    processor = processor or transformers.ViTImageProcessorPil(size=28)
    for part in (model.eval(), processor):
        part.save_pretrained(tmp_path)
    image = Image.fromarray(IMAGES[1]).convert("L" if make is grey else "RGB")
    own = vector(model, processor(image, return_tensors="pt")).detach().numpy()[0]
    np.testing.assert_allclose(embed(IMAGES[1], tmp_path), unit(own), atol=1e-5)


def test_a_model_that_takes_no_single_image_is_refused_in_a_sentence(transformers, tmp_path):
    transformers.VideoMAEModel(transformers.VideoMAEConfig(**VIT)).save_pretrained(tmp_path)
    (tmp_path / "preprocessor_config.json").write_text(RECIPE)
    with pytest.raises(InputError, match=r"a VideoMAEModel, gives no vector for an image\. .*\.$"):
        embed(IMAGES[1], tmp_path)


def test_a_cached_model_is_loaded_without_a_connection(transformers, monkeypatch):
    load_network(MODEL, REVISION)
    tried = []
    monkeypatch.setattr("socket.getaddrinfo", lambda *address, **_: tried.append(address))
    assert load_network(MODEL, REVISION) and not tried


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def test_dinov2_is_within_its_bound_of_plain_transformers(transformers):
    images = [
        data.immunohistochemistry(),
        np.dstack([data.page()] * 3),
        data.colorwheel()[::12, ::9],
    ]
    processor = transformers.AutoImageProcessor.from_pretrained(MODEL, revision=REVISION)
    network = transformers.AutoModel.from_pretrained(MODEL, revision=REVISION)
    inputs = processor([*map(Image.fromarray, images)], return_tensors="pt")
    plain = unit(network(**inputs).pooler_output.detach().numpy())
    assert np.vecdot(dinov2.batch(images, precision="float32"), plain).min() > 0.9999
    assert np.vecdot(dinov2.batch(images), plain).min() > 0.995
    assert (dinov2.batch(images, side=154) @ plain.T).argmax(axis=1).tolist() == [0, 1, 2]


def test_integer_products_do_not_overflow_on_this_processor(transformers):
    graph, ones = OnnxBuilder(), np.ones((40, 96), np.float32)
    product = graph.affine(INPUT, -np.ones((96, 8)), np.zeros(8), ones)
    np.testing.assert_allclose(
        session_of(graph.serialised(product)).run(None, {INPUT: ones})[0], -96, rtol=1e-4
    )


def test_the_runtime_leaves_no_telemetry(transformers, tiny_model, tmp_path):
    script = (
        "import sys, numpy; from hscbench.features.dinov2 import dinov2;"
        "dinov2(numpy.zeros((9, 9, 3), 'uint8'), sys.argv[1], precision='int8')"
    )
    inherited = {
        k: v for k, v in os.environ.items() if not k.startswith(("CI", "ORT_", "NUMBA_", "XDG_"))
    }
    subprocess.run(
        [sys.executable, "-c", script, tiny_model],
        env=inherited | {"HOME": str(tmp_path)},
        check=True,
    )
    assert [file.suffix for file in tmp_path.rglob("*") if file.is_file()] == [".onnx"]


def test_resnet50_is_what_its_classifier_sees(transformers):
    name = "microsoft/resnet-50"
    network = transformers.AutoModelForImageClassification.from_pretrained(name)
    inputs = transformers.AutoImageProcessor.from_pretrained(name)(IMAGES[1], return_tensors="pt")
    pooled = network.resnet(**inputs).pooler_output.detach().numpy().ravel()
    assert describe(IMAGES[1], "resnet50") @ unit(pooled) > 0.9999


def test_a_timm_model_is_as_timm_runs_it(transformers):
    timm, name = pytest.importorskip("timm"), "timm/resnet18.a1_in1k"
    network = timm.create_model(f"hf_hub:{name}", pretrained=True, num_classes=0).eval()
    prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(network))
    pooled = network(prepare(Image.fromarray(IMAGES[1]))[None]).detach().numpy()[0]
    assert embed(IMAGES[1], name) @ unit(pooled) > 0.9999


def test_the_stored_vectors_are_todays(transformers, real_data):
    numbers = [300, 501, 700]
    vectors = dinov2.batch([read_image(real_data / f"data/wang/{n}.jpg") for n in numbers])
    assert np.vecdot(vectors, read_stored(REFERENCE, "dinov2")[numbers]).min() > 0.99
