import numpy as np
import onnx
import pytest
from onnx import parser

from tapetum.enhancers import create_enhancer
from tapetum.errors import InputError
from tests.enhancers.pictures import darkened, daylight, flat


@pytest.fixture
def model(tmp_path):
    def save(graph, **metadata):
        proto = parser.parse_model(f'<ir_version: 8, opset_import: ["" : 17]> {graph}')
        onnx.helper.set_model_props(proto, metadata)
        onnx.save(proto, tmp_path / "Model.ONNX")
        return tmp_path / "Model.ONNX"

    return save


def triple_red(kind, shape, factors):
    return f"g ({kind}[{shape}] x) => ({kind}[{shape}] y) <float[{factors}] k = {{3, 1, 1}}> " + (
        "{ f = Cast<to = 1>(x)  m = Mul(f, k)  y = CastLike(m, x) }"
    )


@pytest.mark.parametrize(
    "graph",
    [
        triple_red("float", "N, 3, H, W", "3, 1, 1"),
        triple_red("float16", "1, 3, H, W", "3, 1, 1"),
        triple_red("float", "1, H, W, 3", "3"),
        triple_red("uint8", "1, H, W, 3", "3"),
    ],
)
def test_other_peoples_models_get_rgb_in_their_own_layout(model, graph):
    night = darkened(daylight(75, 41))
    assert np.array_equal(create_enhancer(model(graph))(night), night * [1, 1, 3])


def test_a_model_of_fixed_size_takes_any_image(model):
    enhancer = create_enhancer(model(triple_red("float", "1, 3, 24, 40", "3, 1, 1")))
    assert np.array_equal(enhancer(flat(100, 75, 41)), flat([100, 100, 255], 75, 41))


def test_the_first_output_that_is_an_image_is_used(model):
    graph = (
        "g (float[1, 3, H, W] x) => (float[1, 6, H, W] maps, float[1, 3, H, W] y)"
        "{ maps = Concat<axis = 1>(x, x)  y = Add(x, x) }"
    )
    assert np.array_equal(create_enhancer(model(graph))(flat(20)), flat(40))


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        ("g (float[1, 10] x) => (float[1, 10] y) { y = Relu(x) }", r"takes tensor\(float\) \[1, 10\]"),
        ("g (float[1, 3, H, W] x) => (float[1, N] y) { y = Flatten(x) }", "gives no RGB image"),
        (
            "g (float[1, 3, H, W] x) => (float[1, 3, 5, 5] y) <int64[4] s = {1, 3, 5, 5}>"
            "{ y = Reshape(x, s) }",
            "fails on a 64x64 image",
        ),
    ],
)
def test_a_model_of_another_kind_is_explained(model, graph, message):
    with pytest.raises(InputError, match=message):
        create_enhancer(model(graph))(flat(20))


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "broken.onnx").write_text("not a model")
    with pytest.raises(InputError, match=r"cannot load .*broken\.onnx"):
        create_enhancer(tmp_path / "broken.onnx")


def test_a_curve_network_from_a_later_release_is_refused(model):
    with pytest.raises(InputError, match="needs a newer tapetum"):
        create_enhancer(model(triple_red("float", "1, 3, 8, 8", "3, 1, 1"), **{"tapetum.curve": "2"}))


@pytest.mark.parametrize(("channels", "side"), [(3, 8), (6, 1)])
def test_a_curve_network_with_too_few_maps_or_cells_is_refused(model, channels, side):
    graph = (
        f"g (float[1, 3, {side}, {side}] thumbnail) => (float[1, {channels}, {side}, {side}] maps)"
        f"{{ maps = Concat<axis = 1>({', '.join(['thumbnail'] * (channels // 3))}) }}"
    )
    with pytest.raises(InputError, match=r"Model.ONNX is marked as a curve network"):
        create_enhancer(model(graph, **{"tapetum.curve": "1"}))
