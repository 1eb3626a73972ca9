import pytest
from click.testing import CliRunner
from mmdb_writer import MMDBWriter
from netaddr import IPSet

from tests.reading.files import read
from venuerec.app.cli import main
from venuerec.domain.errors import InputError
from venuerec.domain.records import UserFacts
from venuerec.loaders.geoip import GeoIP

COLOGNE = {"latitude": 50.94, "longitude": 6.96}


@pytest.fixture(params=[{"location": COLOGNE}, COLOGNE], ids=["nested", "flat"])
def database(request, tmp_path):
    writer = MMDBWriter()
    writer.insert_network(IPSet(["203.0.113.0/24"]), request.param)
    writer.insert_network(IPSet(["198.51.100.0/24"]), {"country": "DE"})
    writer.to_db_file(str(tmp_path / "city.mmdb"))
    return tmp_path / "city.mmdb"


def test_locating_an_address(database):
    with GeoIP(database) as geoip:
        assert geoip.locate("203.0.113.7") == geoip.locate("::ffff:203.0.113.7") == (50.94, 6.96)
        assert [geoip.locate(address) for address in ("198.51.100.1", "192.0.2.1", "2001:db8::1")] == [
            None
        ] * 3
        with pytest.raises(InputError, match="not an IP address"):
            geoip.locate("example.org")


def test_a_database_may_be_overwritten_while_in_use(database):
    with GeoIP(database) as geoip:
        database.write_bytes(b"")
        assert geoip.locate("203.0.113.7") == (50.94, 6.96)


def test_a_file_that_is_no_database(tmp_path):
    (tmp_path / "city.mmdb").write_text("Hello")
    with pytest.raises(InputError, match=r"not an \.mmdb file"):
        GeoIP(tmp_path / "city.mmdb")


def test_a_stated_home_beats_an_address(database):
    content = "id,lat,lng,ip\na,48.1,11.6,203.0.113.7\nb,,,203.0.113.7\nc,0,0,nonsense\na,,,203.0.113.7\n"
    reading = read(users=content, geoip=database)
    assert reading.dataset.users == [
        UserFacts("a", (48.1, 11.6)),
        UserFacts("b", (50.94, 6.96), True),
        UserFacts("c"),
    ]
    assert "203.0" not in repr(reading.dataset) + repr(reading.notes)


def test_addresses_need_a_database():
    with pytest.raises(InputError, match="--geoip"):
        read(users="user_id,ip\na,203.0.113.7\n")


def test_a_user_file_is_recognised():
    assert read("user_id,home_lat,home_lon\na,48.1,11.6\n").dataset.users == [UserFacts("a", (48.1, 11.6))]


def test_a_load_takes_the_database_from_the_settings(database, tmp_path):
    (tmp_path / "users.csv").write_text("user_id,ip\na,203.0.113.7\n")
    arguments = ["load", "--users", str(tmp_path / "users.csv"), "--dry-run"]
    result = CliRunner().invoke(main, arguments, env={"VENUEREC_GEOIP": str(database)})
    assert "located by IP address, which is not kept: 1" in result.stderr
