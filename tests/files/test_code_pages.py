import warnings

import pytest

import geomove as gm

RUSSIAN = ["Копейщики", "Лучники", "Дружина", "Конница", "Стрельцы", "Ополчение"]
GUESSED = [
    ("cp1250", ["Łucznicy", "Ciężka jazda", "Włócznicy", "Straż", "Chorągiew", "Żołnierze"]),
    ("cp1250", ["Lučištníci", "Pěchota", "Střelci", "Stráž", "Těžká jízda", "Rytíři"]),
    *((encoding, RUSSIAN) for encoding in ("cp1251", "koi8-r", "cp866")),
    ("cp1253", ["Οπλίτες", "Τοξότες", "Ιππείς", "Πελταστές", "Φρουρά", "Φάλαγγα"]),
    ("cp1254", ["Akıncılar", "Yeniçeriler", "Okçular", "Mızraklılar", "Muhafızlar", "Ağır süvari"]),
    ("cp1255", ["קשתים", "פרשים", "חיל רגלים", "משמר", "רומחים", "קלעים"]),
    ("shift-jis", ["槍兵", "ゴブリン", "弓兵", "騎馬隊", "足軽", "鉄砲隊"]),
    ("gbk", ["长枪兵", "弓箭手", "禁卫军", "骑兵", "重装步兵", "弩手"]),
    ("big5", ["長槍兵", "弓箭手", "騎兵", "禁衛軍", "重裝步兵", "斥候"]),
    ("cp949", ["창병", "궁수", "기병", "근위대", "보병", "정찰병"]),
    ("mac-roman", ["Épéistes", "Cavalerie légère", "Arbalétriers", "Garde impériale", "Hérauts"]),
    ("cp850", ["Speerträger", "Bogenschützen", "Jäger", "Söldner", "Plänkler", "Fußvolk"]),
]
WESTERN = [
    "Épéistes",
    "Forêt",
    "Chasseurs à pied",
    "Cœur de Lion",
    "Maîtres d’armes",
    "Légion n°2",
    "Große Garde",
    "Wölfe",
    "Montañeses",
    "Compañía 1ª",
    "Dragões",
    "Città",
    "Unità 1",
    "Bønder",
    "Jääkärit",
    "Þórsmenn",
    "Nazgûl",
    "Éowyn’s Riders",
    "“Old” Guard",
    "Guard – 1st",
    "Orcs™",
    "½ Company",
    "Cost £5",
    "12 €",
    "40×20",
    "ÉPÉISTES",
    "McÉwan",
    "¡Ándale!",
]


@pytest.fixture
def roster(tmp_path):
    def write(names, encoding):
        rows = [f"{name},blue,{2 + 4 * n},5,0,3,2,3\r\n" for n, name in enumerate(names)]
        text = "".join(["name,side,x,y,facing,files,ranks,move\r\n", *rows])
        (tmp_path / "army.csv").write_bytes(text.encode(encoding))
        return tmp_path / "army.csv"

    return write


def names_in(path, **keywords):
    return list(gm.load(path, table=(900, 20), **keywords))


@pytest.mark.parametrize(("encoding", "names"), GUESSED)
def test_a_code_page_is_guessed_with_a_warning_that_names_the_option(roster, encoding, names):
    with pytest.warns(gm.GeomoveWarning, match="army.csv: is not UTF-8.*encoding=") as caught:
        assert names_in(roster(names, encoding)) == names

    assert caught[0].filename == __file__


@pytest.mark.parametrize(("encoding", "names"), [*GUESSED, ("utf-16-be", RUSSIAN)])
def test_a_named_code_page_is_read_in_silence(roster, encoding, names):
    with warnings.catch_warnings(action="error"):
        assert names_in(roster(names, encoding), encoding=encoding) == names


@pytest.mark.parametrize("names", [*([name] for name in WESTERN), WESTERN], ids=lambda n: n[-1])
def test_a_western_roster_is_read_as_such(roster, names):
    with pytest.warns(gm.GeomoveWarning, match="read as cp1252"):
        assert names_in(roster(names, "cp1252")) == names


@pytest.mark.parametrize(("encoding", "names"), [GUESSED[0], ("cp1252", ["Épéistes"])])
def test_a_few_names_are_not_lost_among_much_ascii(roster, encoding, names):
    names = [*(f"Spears {n}" for n in range(200)), *names]
    with pytest.warns(gm.GeomoveWarning, match=f"read as {encoding}, which gives '{names[200]}'"):
        assert names_in(roster(names, encoding)) == names


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_beats_the_option(roster, encoding):
    assert names_in(roster(RUSSIAN, encoding), encoding="cp1250") == RUSSIAN


@pytest.mark.parametrize("encoding", ["cp9999", "base64", "", 1250, "a\0"])
def test_what_is_no_code_page_is_refused(roster, encoding):
    with pytest.raises(gm.BadArgument, match="such as 'cp1250'"):
        names_in(roster(RUSSIAN, "cp1251"), encoding=encoding)


def test_a_code_page_that_cannot_read_the_file_is_refused(roster):
    with pytest.raises(gm.ScenarioError, match="is not text in utf-8"):
        names_in(roster(RUSSIAN, "cp1251"), encoding="utf-8")


@pytest.mark.parametrize("name", ["a.toml", "a.json"])
def test_scenarios_take_the_option_too(tmp_path, name):
    table = gm.example("chain").replace("Spears", name=" ".join(RUSSIAN))
    gm.save(table, path := tmp_path / name)
    path.write_bytes(path.read_text("utf-8").encode("koi8-r"))

    with warnings.catch_warnings(action="error"):
        assert gm.load(path, encoding="koi8-r") == gm.load_record(path, encoding="koi8-r").now
    with pytest.warns(gm.GeomoveWarning, match="read as koi8-r.*encoding="):
        assert gm.load(path) == table
