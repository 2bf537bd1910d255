from faro_table.shoe.camera.picture_store import PictureStore
from faro_table.shoe.camera.region import Aim, load_aim
from tests.filming import photo

ROOM = 60_000


def test_the_oldest_pictures_make_way_even_after_a_restart(tmp_path):
    picture, names = photo("KD"), []
    for _ in range(3):
        pictures = PictureStore(tmp_path, ROOM)
        names += [pictures.keep(picture) for _ in range(8)]
    kept = sorted(path.name for path in tmp_path.iterdir())
    assert len(kept) > 2
    assert kept == names[-len(kept) :]
    assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= ROOM
    assert pictures.find(names[0]) is None
    assert pictures.find(names[-1]).startswith(b"\xff\xd8")


def test_only_its_own_pictures_can_be_fetched(tmp_path):
    (tmp_path / "pin").write_text("482913")
    pictures = PictureStore(tmp_path / "pictures", ROOM)
    pictures.keep(photo("KD"))
    assert pictures.find("../pin") is None


def test_a_card_is_dealt_even_when_its_picture_cannot_be_kept(dealer, tmp_path):
    (tmp_path / "camera").write_text("in the way")
    dealer.begin("3H")
    assert dealer.cards == "3H"


def test_a_damaged_aim_falls_back_to_the_whole_picture(tmp_path):
    (tmp_path / "aim.json").write_text('{"format": 1, "region": {"left": 2}}')
    assert load_aim(tmp_path / "aim.json") == Aim()
