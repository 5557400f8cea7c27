import numpy as np
import pytest
from safetensors.numpy import save_file

from scout.core.errors import InputError
from scout.core.files import atomic_path, read_json
from scout.core.tensor_files import format_header, read_tensors


def test_an_interrupted_write_leaves_the_old_file_and_no_litter(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_path(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [it.read_text() for it in tmp_path.iterdir()] == ["old"]


def test_json_may_have_a_byte_order_mark(tmp_path):
    (tmp_path / "a.json").write_bytes(b'\xef\xbb\xbf{"a": 1}\r\n')
    assert read_json(tmp_path / "a.json") == {"a": 1}


def test_another_version_or_a_cut_file_is_refused_by_name(tmp_path):
    path = tmp_path / "a.safetensors"
    save_file({"x": np.zeros(9)}, path, format_header("thing", 2))
    with pytest.raises(InputError, match="version is 2, not 1"):
        read_tensors(path, "thing", 1)
    path.write_bytes(path.read_bytes()[:-5])
    with pytest.raises(InputError, match=r"a\.safetensors: not a whole"):
        read_tensors(path, "thing", 2)
