"""DINOv2. The tests that need the extra make a tiny network, so none reaches the hub."""

import subprocess
import sys

import numpy as np
import pytest
from skimage import data

from hscbench import InputError, describe, read_image
from hscbench.features import dinov2 as module
from hscbench.features.dinov2 import dinov2

IMAGES = [data.astronaut(), data.coffee(), np.zeros((1, 1, 3), np.uint8), data.chelsea()[:3]]


@pytest.fixture(scope="module")
def transformers():
    pytest.importorskip("torch", reason="the dinov2 extra is not installed")
    return pytest.importorskip("transformers", reason="the dinov2 extra is not installed")


@pytest.fixture(scope="module")
def tiny_model(transformers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    transformers.set_seed(0)
    config = transformers.Dinov2Config(hidden_size=32, num_hidden_layers=1, num_attention_heads=2)
    transformers.Dinov2Model(config).save_pretrained(folder)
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


def test_missing_weights_are_not_made_up(transformers, tiny_model, tmp_path, offline):
    network = transformers.Dinov2Model.from_pretrained(tiny_model)
    network.config.num_hidden_layers = 2
    network.save_pretrained(tmp_path)
    with pytest.raises(InputError, match="does not hold the weights"):
        dinov2(IMAGES[0], model=tmp_path)


def test_the_pinned_model_pairs_wang_photos_by_class(real_data, offline):
    from huggingface_hub import try_to_load_from_cache

    if not try_to_load_from_cache(module.MODEL, "model.safetensors", revision=module.REVISION):
        pytest.skip(f"{module.MODEL} has not been downloaded")
    numbers = [300, 301, 500, 501, 700, 701]
    vectors = dinov2.batch([read_image(real_data / f"data/wang/{n}.jpg") for n in numbers])
    assert vectors.shape == (6, 384)
    assert (vectors @ vectors.T - np.eye(6)).argmax(axis=1).tolist() == [1, 0, 3, 2, 5, 4]
