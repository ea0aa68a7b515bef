"""The same refactorings in each family of languages, through the whole index."""

import pytest

SOURCES = {
    "py": """\
class Shelf:
    def size(self):
        return 0

    def weigh(self, books):
        total = sum(book.pages * book.density for book in books)
        return total + self.frame


def lend(reader, title):
    ticket = reader.card.stamp(title)
    return archive.store(ticket, 14)
""",
    "ts": """\
export class Shelf {
  size() { return 0; }

  weigh(books: Book[]) {
    const total = books.reduce((sum, book) => sum + book.pages * book.density, 0);
    return total + this.frame;
  }
}

export function lend(reader: Reader, title: string) {
  const ticket = reader.card.stamp(title);
  return archive.store(ticket, 14);
}
""",
    "go": """\
package library

type Shelf struct { frame int; wood string }

func (s *Shelf) size() int { return 0 }

func (s *Shelf) weigh(books []Book) int {
\ttotal := sum(books, pages, density)
\treturn total + s.frame
}

func lend(reader Reader, title string) error {
\tticket := reader.card.stamp(title)
\treturn archive.store(ticket, 14)
}
""",
    "rs": """\
pub struct Shelf { frame: u32, wood: String }

impl Shelf {
    fn size(&self) -> u32 { 0 }
}

impl Load for Shelf {
    fn weigh(&self, books: &[Book]) -> u32 {
        let total: u32 = books.iter().map(|book| book.pages * book.density).sum();
        total + self.frame
    }
}

pub fn lend(reader: &Reader, title: &str) -> Receipt {
    let ticket = reader.card.stamp(title);
    archive::store(ticket, 14)
}
""",
}


@pytest.fixture(params=SOURCES)
def library(request, project):
    project.suffix, project.text = request.param, SOURCES[request.param]
    project.save({f"a.{project.suffix}": project.text})
    for name in "Shelf", "size", "weigh", "lend":
        project.index.runes.add(name, name)
    return project


def places(project):
    found = {}
    for rune in project.index.runes.list():
        symbol = project.index.symbol(rune.symbol) if rune.line else None
        found[rune.text] = symbol and (symbol.file[0], symbol.name, rune.status)
    return found


def test_a_renamed_type_takes_its_members_along(library):
    library.save({f"a.{library.suffix}": library.text.replace("Shelf", "Rack")})
    assert {rune.status for rune in library.index.runes.list()} == {"current"}
    assert ["Rack" in rune.symbol for rune in library.index.runes.list()].count(True) == 3


def test_a_moved_file_takes_everything_along(library):
    library.save({f"a.{library.suffix}": None, f"b.{library.suffix}": library.text})
    names = "Shelf", "size", "weigh", "lend"
    assert places(library) == {name: ("b", name, "current") for name in names}


def test_a_rename_with_an_edit_is_followed_and_stale(library):
    edited = library.text.replace("lend", "borrow").replace("14", "21").replace("weigh", "mass")
    library.save({f"a.{library.suffix}": edited})
    found = places(library)
    assert (found["lend"], found["weigh"]) == (("a", "borrow", "stale"), ("a", "mass", "current"))


def test_a_cut_is_orphaned_until_it_is_pasted(library):
    rest, _, function = library.text.rpartition("\n\n")
    library.save({f"a.{library.suffix}": rest + "\n"})
    assert places(library)["lend"] is None
    library.save({f"b.{library.suffix}": "package library\n" * (library.suffix == "go") + function})
    assert places(library)["lend"] == ("b", "lend", "current")
