from faro_table.shoe.camera.picture_store import PictureStore, find_picture
from faro_table.vision.pictures import jpeg
from tests.filming import photo

ROOM = 60_000


def test_the_oldest_pictures_make_way_even_after_a_restart(tmp_path):
    picture, names = jpeg(photo("KD"), 320), []
    for _ in range(3):
        pictures = PictureStore(tmp_path, ROOM)
        names += [pictures.keep(picture) for _ in range(8)]
    kept = sorted(path.name for path in tmp_path.rglob("*.jpg"))
    assert len(kept) > 2
    assert kept == names[-len(kept) :]
    assert sum(path.stat().st_size for path in tmp_path.rglob("*.jpg")) <= ROOM
    assert find_picture(tmp_path, names[0]) is None
    assert find_picture(tmp_path, names[-1]).startswith(b"\xff\xd8")


def test_only_its_own_pictures_can_be_fetched(tmp_path):
    (tmp_path / "pin").write_text("482913")
    PictureStore(tmp_path, ROOM).keep(b"a picture")
    assert find_picture(tmp_path, "../../pin") is None


def test_a_card_is_dealt_even_when_its_picture_cannot_be_kept(dealer, tmp_path):
    (tmp_path / "camera").write_text("in the way")
    dealer.begin("3H")
    assert dealer.cards == "3H"
