import fcntl
import os
import subprocess

import pytest

from scout.core.errors import InputError, SetupError
from scout.datasets.download import download_alfred

NEEDED = {
    "LICENSE",
    "data/splits/oct21.json",
    "data/json_2.1.0/train/task-1/trial/traj_data.json",
    "gen/layouts/FloorPlan1-objects.json",
    "gen/layouts/FloorPlan19-objects.json",
}
FOR_TESTS = {
    "data/json_2.1.0/tests_seen/trial/traj_data.json",
    "data/json_2.1.0/tests_unseen/trial/traj_data.json",
    "gen/layouts/FloorPlan9-objects.json",
}
OTHERS = {"README.md", "gen/layouts/precompute.py", "models/LICENSE"}


class Remote:
    def __init__(self, folder):
        self.folder = folder
        for name in NEEDED | FOR_TESTS | OTHERS:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(f"{name}\n")
        self.git("init")
        self.git("config", "uploadpack.allowFilter", "true")
        self.pin = self.commit()

    def git(self, *arguments, stdin=None):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
        command = ["git", "-C", self.folder, *identity, *arguments]
        return subprocess.check_output(command, input=stdin, text=True).strip()

    def commit(self):
        self.git("add", ".")
        self.git("commit", "--no-gpg-sign", "-m", "Data")
        return self.git("rev-parse", "HEAD")

    def download(self, folder, test_splits=False):
        download_alfred(folder, str(self.folder), test_splits, self.pin)


@pytest.fixture
def remote(tmp_path, monkeypatch):
    for name in [it for it in os.environ if it.startswith("GIT_")]:
        monkeypatch.delenv(name)
    return Remote(tmp_path / "remote")


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "out" / "alfred"


def files_in(folder):
    found = {str(it.relative_to(folder)) for it in folder.rglob("*") if it.is_file()}
    return found - {"scout-data.json"}


def test_only_the_needed_files_of_the_pinned_commit_arrive(remote, folder):
    (remote.folder / "LICENSE").write_text("changed since")
    remote.commit()
    remote.download(folder)
    assert files_in(folder) == NEEDED
    assert (folder / "LICENSE").read_text() == "LICENSE\n"
    assert list(folder.parent.iterdir()) == [folder]


def test_a_second_run_needs_no_source(remote, folder):
    remote.download(folder)
    download_alfred(folder, str(folder.parent / "gone"), False, remote.pin)
    assert files_in(folder) == NEEDED


def test_the_test_splits_are_added_without_touching_what_is_there(remote, folder):
    remote.download(folder)
    (folder / "LICENSE").write_text("my notes")
    remote.download(folder, test_splits=True)
    assert files_in(folder) == NEEDED | FOR_TESTS
    assert (folder / "LICENSE").read_text() == "my notes"


def test_a_source_without_the_commit_leaves_nothing(remote, folder):
    remote.pin = "1" * 40
    with pytest.raises(InputError, match="commit 111111111111: check --source"):
        remote.download(folder)
    assert not list(folder.parent.iterdir())


def test_a_source_with_a_corrupt_file_is_refused(remote, folder):
    objects = remote.folder / ".git" / "objects"
    wrong, right = (remote.git("rev-parse", f"HEAD:{it}") for it in ("README.md", "LICENSE"))
    (objects / wrong[:2] / wrong[2:]).replace(objects / right[:2] / right[2:])
    with pytest.raises(InputError, match="git could not get"):
        remote.download(folder)
    assert not folder.exists()


def test_a_path_that_leaves_the_folder_is_refused(remote, folder, tmp_path):
    entry = f"100644 blob {remote.git('rev-parse', 'HEAD:LICENSE')}\tescaped"
    for name in [".."] * 4 + ["json_2.1.0", "data"]:
        entry = f"040000 tree {remote.git('mktree', stdin=entry)}\t{name}"
    tree = remote.git("mktree", stdin=entry)
    remote.pin = remote.git("commit-tree", "--no-gpg-sign", "-m", "Escape", tree)
    with pytest.raises(InputError, match="git could not get"):
        remote.download(folder)
    assert not list(tmp_path.rglob("escaped"))


def test_a_link_arrives_as_a_plain_file(remote, folder):
    (remote.folder / "gen" / "layouts" / "FloorPlan2-objects.json").symlink_to("../../..")
    remote.pin = remote.commit()
    remote.download(folder)
    assert not any(it.is_symlink() for it in folder.rglob("*"))


def test_what_a_killed_run_left_is_cleared(remote, folder):
    (folder.parent / ".alfred.scout-partial" / "files" / "data").mkdir(parents=True)
    remote.download(folder)
    assert list(folder.parent.iterdir()) == [folder]


def test_a_folder_of_other_files_is_left_alone(remote, folder):
    folder.mkdir(parents=True)
    (folder / "LICENSE").write_text("mine")
    with pytest.raises(InputError, match="holds other files"):
        remote.download(folder)
    assert files_in(folder) == {"LICENSE"} and (folder / "LICENSE").read_text() == "mine"


def test_two_downloads_cannot_share_a_folder(remote, folder):
    folder.parent.mkdir()
    descriptor = os.open(folder.parent, os.O_RDONLY)
    fcntl.flock(descriptor, fcntl.LOCK_EX)
    with pytest.raises(InputError, match="still running"):
        remote.download(folder)
    os.close(descriptor)


def test_no_git_gives_a_clear_error(remote, folder, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SetupError, match="needs git"):
        remote.download(folder)
