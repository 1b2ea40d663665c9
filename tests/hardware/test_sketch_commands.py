"""What the walking sketch does with serial input, judged by the pulses that it sends."""

import pytest

from program import Regait
from sketches import build_on_host

FULL_OFF = 4096
FRAMES_PER_S = 50
# The robot is standing or walking by then, and micros() wraps 0.2 s later.
INPUT_S = 6
WORDS = ["off", "halt", "help", "hold", "abort", "stop", "sit", "exit", "left", "back", "release"]
WORDS += ["ls", "ff", "go f", "f 1", "FORWARD", "\x1b[B", "é"]


@pytest.fixture(scope="module")
def sketch(tmp_path_factory, hexapod):
    regait = Regait(tmp_path_factory.mktemp("sketch_commands"))
    words = "export", hexapod.gait, "--robot", hexapod.robot, "--to", "arduino-pca9685"
    return regait.folder / regait.json(*words, "--out", "walker")["file"]


@pytest.fixture(scope="module")
def run_sketch(sketch):
    return build_on_host(sketch)


def get_state(frames, start_s, end_s):
    window = frames[round(start_s * FRAMES_PER_S) : round(end_s * FRAMES_PER_S)]
    assert len(window) > 1
    if all(count == FULL_OFF for frame in window for count in frame):
        return "released"
    return "still" if all(frame == window[0] for frame in window) else "moving"


def type_keys(text, interval_s):
    return [item for index, key in enumerate(text) for item in (INPUT_S + index * interval_s, key)]


@pytest.mark.parametrize("ending", ["\n", "\r\n", ""])
@pytest.mark.parametrize("word", WORDS)
def test_a_word_stands_a_walking_robot_and_moves_no_other(run_sketch, word, ending):
    standing = run_sketch(12, 0.1, "s\n", INPUT_S, word + ending)
    assert get_state(standing, INPUT_S - 1, 12) == "still"
    walking = run_sketch(12, 0.1, "f\n", INPUT_S, word + ending)
    assert get_state(walking, INPUT_S - 1, INPUT_S) == "moving"
    assert get_state(walking, INPUT_S + 1, 12) == "still"
    assert walking[-1] == standing[-1]
    released = run_sketch(12, 0.1, "x\n", INPUT_S, word + ending)
    assert get_state(released, INPUT_S - 1, 12) == "released"


@pytest.mark.parametrize("interval_s", [0.08, 0.6])
@pytest.mark.parametrize("word", ["off", "halt\r", "left", "block\r", "stop", "ls\r", "exit"])
def test_a_word_typed_key_by_key_moves_nothing(run_sketch, word, interval_s):
    keys = type_keys(word, interval_s)
    assert get_state(run_sketch(14, 0.1, "s\n", *keys), INPUT_S - 1, 14) == "still"
    assert get_state(run_sketch(14, 0.1, "x\n", *keys), INPUT_S - 1, 14) == "released"


@pytest.mark.parametrize("letter", "fblrF")
def test_a_lone_letter_walks_with_or_without_a_line_ending(run_sketch, letter):
    def get_motion(text):
        frames = run_sketch(10, 0.1, "s\n", INPUT_S, text)[(INPUT_S - 1) * FRAMES_PER_S :]
        first = next(index for index, frame in enumerate(frames) if frame != frames[0])
        assert first < 2 * FRAMES_PER_S
        return frames[first : first + 100]

    expected = get_motion(letter + "\n")
    assert all(get_motion(text) == expected for text in (letter, letter + "\r\n", f" {letter} \r"))
    assert expected != get_motion("b\n" if letter != "b" else "f\n")


@pytest.mark.parametrize("ending", ["\n", ""])
def test_stop_commands_do_not_wait_for_the_line_to_end(run_sketch, ending):
    def run_stop(letter):
        return run_sketch(12, 0.1, "f\n", INPUT_S, letter + ending)

    assert get_state(run_stop("s"), INPUT_S + 1, 12) == "still"
    assert get_state(run_stop("!"), INPUT_S + 0.04, 12) == "released"
    sitting = run_stop("x")
    assert get_state(sitting, INPUT_S + 1, INPUT_S + 1.2) == "still"
    assert get_state(sitting, 11, 12) == "released"


def test_an_exclamation_mark_releases_unless_it_is_sent_with_a_word(run_sketch):
    after_word = run_sketch(9, 0.1, "f\n", INPUT_S, "oops", INPUT_S + 0.2, "!")
    assert get_state(after_word, INPUT_S + 0.24, 9) == "released"
    after_letter = run_sketch(9, 0.1, "s\n", INPUT_S, "f!")
    assert get_state(after_letter, INPUT_S + 0.04, 9) == "released"
    assert get_state(run_sketch(9, 0.1, "f\n", INPUT_S, "stop!\n"), INPUT_S + 1, 9) == "still"


def test_a_program_may_stream_letters_without_line_endings(run_sketch):
    frames = run_sketch(16, 0.1, "s", *type_keys("f" * 20 + "x" * 20, 0.1))
    assert get_state(frames, INPUT_S + 1, INPUT_S + 2) == "moving"
    assert get_state(frames, 15, 16) == "released"


@pytest.mark.parametrize("typed", [(INPUT_S, "off\nf\n"), (INPUT_S - 2.1, "off", INPUT_S, "f")])
def test_a_letter_is_obeyed_after_a_word_has_ended(run_sketch, typed):
    assert get_state(run_sketch(9, 0.1, "s\n", *typed), 8, 9) == "moving"


def test_the_pca9685_sketch_compiles_with_a_nano_everys_macros_and_wire_library(sketch, tmp_path):
    (tmp_path / "avr").mkdir()
    (tmp_path / "avr/pgmspace.h").write_text("#define PROGMEM\n#define pgm_read_byte(p) (*(p))\n")
    copy = tmp_path / sketch.name
    copy.write_text(sketch.read_text())
    run_sketch = build_on_host(copy, "-D__AVR__", "-D__AVR_XMEGA__", f"-I{tmp_path}")
    assert get_state(run_sketch(INPUT_S, 0.1, "f\n"), INPUT_S - 1, INPUT_S) == "moving"
