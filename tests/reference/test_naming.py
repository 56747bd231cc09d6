import pytest

from hlsl_check.reference.functions import functions
from hlsl_check.reference.methods import methods
from hlsl_check.reference.naming import names_meant_by, spellings_of

KNOWN = [
    "abort",
    "InterlockedAdd",
    "Buffer::operator[]",
    "RayQuery::Abort",
    "RWByteAddressBuffer::InterlockedAdd",
    "Texture2D::Load",
    "Texture2D::Sample",
    "Texture2DArray::Sample",
    "dx::HitObject::IsHit",
    "vk::ReadClock",
]


@pytest.mark.parametrize(
    ("word", "meant"),
    [
        ("Texture2D::Sample", ["Texture2D::Sample"]),
        ("texture2d::SAMPLE", ["Texture2D::Sample"]),
        ("sample", ["Texture2D::Sample", "Texture2DArray::Sample"]),
        ("Texture2D", ["Texture2D::Load", "Texture2D::Sample"]),
        ("operator[]", ["Buffer::operator[]"]),
        ("HitObject", ["dx::HitObject::IsHit"]),
        ("HitObject::IsHit", ["dx::HitObject::IsHit"]),
        ("dx::HitObject", ["dx::HitObject::IsHit"]),
        ("ReadClock", ["vk::ReadClock"]),
        ("InterlockedAdd", ["InterlockedAdd"]),
        ("abort", ["abort"]),
        ("ABORT", ["abort"]),
        ("Abort", ["RayQuery::Abort"]),
        ("Texture", []),
        ("Buffer::Sample", []),
        ("", []),
        ("::", []),
    ],
)
def test_what_a_word_means(word, meant):
    assert names_meant_by(word, KNOWN) == meant


def test_each_spelling_means_something():
    assert all(names_meant_by(word, KNOWN) for word in spellings_of(KNOWN))


def test_each_whole_name_in_the_catalogue_means_itself_alone():
    known = [*functions(), *methods()]
    assert [name for name in known if names_meant_by(name, known) != [name]] == []
