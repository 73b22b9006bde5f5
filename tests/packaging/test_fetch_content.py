"""Within another project, from a git URL."""

import re

from elsewhere import ROOT, build_game, hill, run

SOURCES = "CMakeLists.txt cmake client-lib files migrations protocol server".split()


def test_it_does_its_job_when_built_by_fetch_content(tmp_path):
    """The repository is of the files as they are now, committed or not."""
    repository = tmp_path / "sward.git"
    run("git", "init", "--bare", "--initial-branch=main", repository)
    git = "git", "-C", ROOT, f"--git-dir={repository}", f"--work-tree={ROOT}"
    run(*git, "add", *SOURCES)
    run(*git, "-c", "user.name=test", "-c", "user.email=test@localhost", "commit", "--no-gpg-sign", "-m", "All")

    built = build_game(tmp_path, f"-DFROM_GIT={repository.as_uri()}", "-DSWARD_DAEMON=ON",
                       targets=["swardd", "sward-cli"])
    assert str(ROOT) + "/" not in (built / "build.ninja").read_text()
    theirs = built / "_deps/sward-build"
    with hill(tmp_path, theirs / "bin") as daemon:
        daemon.edit_with(built / "editor")
        daemon.edit_with(built / "editor-static")

    # It builds only what was asked for, and leaves the project's own settings alone.
    assert {path.name for path in (theirs / "bin").iterdir()} == {"sward", "swardd", "swardd-import"}
    assert re.search("^CMAKE_BUILD_TYPE:STRING=$", (built / "CMakeCache.txt").read_text(), re.MULTILINE)
    assert "-W" not in run("ninja", "-C", built, "-t", "commands", "-s", "CMakeFiles/editor.dir/editor.c.o")
