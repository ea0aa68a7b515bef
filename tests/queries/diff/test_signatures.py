"""One diff holds every case. In a source, `«old|new»` is an edit, and a line's comment says what
is expected of it: `!` is certainly broken and `?` perhaps. No other line may be reported."""

import re

import pytest

from tests.conftest import Project

SOURCES = """
--- count.py
def find(a, «b=0|b», *, «mail|to»=0): ...
def more(a«|, b=1»): ...
def swapped(«a, b|b, a»): ...
def typed(a«|: int») «|-> str»: ...
«|async »def later(): ...
@inject
def wrapped(a«|, db»): ...
def only(a«|, /»): ...
--- count_use.py
from count import *
def few(): find(1)  # !
def keyword(): find(1, 2, mail=1)  # !
def fine(): find(1, b=2); more(1); typed(1); swapped(a=1, b=2); only(1)
def spread(x): find(*x)  # ?
def harmless_spread(x): more(*x)
def order(): swapped(1, 2)  # ?
def mended(): swapped(«1, 2|2, 1»)
def half_mended(): find(«1, 2|3»)  # !
def sync(): later()  # ?
def injected(): wrapped(1)  # ?
def by_name(): only(a=1)  # !
def unknown(x): x.find(1)
--- classes.py
from dataclasses import dataclass
class Base:
    def __init__(self«|, size»): ...
    def run(self, a«|, b»): ...
    @classmethod
    def make(cls«, a|»): ...
    def «old_name|new_name»(self):
        return [self.size * step for step in range(10) if step % 2]
class Heir(Base):
    def run(self, a): ...  # !
    def old_name(self): ...  # !
class Mended(Base):
    def __init__(self): Base.__init__(self)  # !
    def run(self, *args): Base.run(self, 1«|, 2»)
class Above(Base):
    def __init__(self): super().__init__()  # !
    def run(self, a, b=0): Base.run(self, a)  # !
@dataclass
class Point:
    x: int
    y: int« = 0|»
Base()  # !
Heir()  # !
Mended()
Base.make(1)  # !
Point(1)  # !
Point(1, y=2)
--- lib.ts
export function find(a: number, b«?|»: number) {}
export const arrow = (a: string«| | null») => 1;
export const held«|: Handler» = (a: string) => 1;
export function retyped(a: «string|number») {}
export function gives(): «string|string[]» {}
export function options({ a«|, b» }: { a: 1«|; b?: 2» }) {}
export function over(a: 1): 1;
export function over(a: 1, b: 2«|, c: 3»): 1;
export function over(...a) {}
export class Shape { constructor(«|n: number») {} draw(a: 1«, b: 2|») {} }
--- use.ts
import { find, arrow, held, retyped, gives, options, over, Shape } from './lib';
function few() { find(1); }  // !
function fine() { find(1, 2); arrow(''); held(''); options({ a: 1 }); over(1); gives(); }
function type() { retyped(''); }  // ?
function result() { return gives(); }  // ?
function overload() { over(1, 2); }  // !
function made() { new Shape(); }  // !
class Round extends Shape { draw(a: 1, b: 2) {} }  // !
class Flat extends Shape { draw() {} }
--- loose.js
import { find } from './lib';
function few() { find(1); }  // ?
--- Card.vue
<script setup lang="ts">
import { find } from './lib';
find(1, 2);
find(1);  // !
</script>
<template><b :a="find(1, 2)" />
<b :a="find(1)" /></template><!-- ! -->
--- go.mod
module m
--- a.go
package a
type T struct{}
type I interface{ Do(a int«|, b int») }
func (t T) Do(a int) {}  // ?
func (t T) Own(a«|, b» int) {}
func find(a «...|»int) {}
func pair() (int, int) { return 1, 2 }
func two(«a, b|x, y» int) {}
--- b.go
package a
func many() { find(1, 2) }  // !
func fine(t T) { find(1); two(pair()); T.Own(t, 1«|, 2») }
func method(t T) { t.Own(1) }  // !
func expression(t T) { T.Own(t, 1) }  // !
--- renamed.ts
interface «Item|Entry» { id: number; title: string; tags: string[]; price: number }
function keep(a: «Item|Entry») {}
async function waits(): Promise<«1|2»> {}
async function user(x) { keep(x); await waits(); }
--- taken.py
«|def run(script, limit): return run_now(script)
»def «run|run_now»(script):
    return [line.strip().upper() for line in script.splitlines() if line]
--- taken_use.py
from taken import run
run("")  # !
--- Cargo.toml
[package]
name = "m"
--- src/lib.rs
struct P(u8«|, u8»);
impl P { fn get(&self, a: u8«|, b: u8») -> bool { true } }
trait Draw { fn draw(&self«|, a: u8»); }
impl Draw for P {
    fn draw(&self) {}  // !
}
fn made() { P(1); }  // !
fn method(p: P) { p.get(1); }  // !
fn path(p: P) { P::get(&p, 1); }  // !
fn in_macro(p: P) { assert!(p.get(1)); }  // !
fn fine(p: P) { P::get(&p, 1«|, 2»); assert!(p.get(1«|, 2»)); }
--- A.java
class A {
  A(«|int a») {}
  void find(int«...|» a) {}
  void over() {}
  «void over(int a) {}|»
  void run(int a«|, int b») {}
  void none() { find(); }  // !
  void fine() { find(1); over(); }
}
--- B.java
class B extends A {
  B() { super(); }  // !
  void run(int a) {}  // !
  void lost(A a) { a.over(1); }  // !
  void made() { new A(); }  // !
  record R(int a«|, int b») {}
  void component() { new R(1); }  // !
}
--- Html.java
class Html {
  void print() {}
  void print(String a) {}
  «void print(String[] a) {}|»
  void user() { print("a"); }
}
class Page extends Html { void print(«|String a») {} }
--- A.cs
static class Ext { public static void Add(this C c, int a«|, int b») {} }
class C {
  public void Find(int a, int «mail|to» = 0) {}
  public virtual void Run(«|int a») {}
}
--- B.cs
class D : C {
  public override void Run() {}  // !
  void Named() { Find(1, mail: 2); }  // !
  void Fine(C c) { Find(1, 2); Ext.Add(c, 1«|, 2»); }
  void Extension(C c) { c.Add(1); }  // !
  void Static(C c) { Ext.Add(c, 1); }  // !
}
--- k.h
struct K { K(int a«|, int b»); void f(int a«|, int b = 0»); void g(int a«|, int b»); };
--- k.cpp
#include "k.h"
K::K(int a«|, int b») {}
void K::f(int a«|, int b») {}
void K::g(int a«|, int b») {}
--- user.cpp
#include "k.h"
void by_default(K *k) { k->f(1); }
void few(K *k) { k->g(1); }  // !
void made() { K k(1); }  // !
--- plain.c
static int add(«void|int a») { return 0; }
int use(void) { return add(); }  // !
"""
FILES = dict(re.findall(r"^--- (.*)\n((?:(?!--- ).*\n)*)", SOURCES, re.MULTILINE))


def version(side):
    return {path: re.sub(r"«([^|»]*)\|([^»]*)»", side, text) for path, text in FILES.items()}


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("signatures").resolve())
    project.write(version(r"\1"))
    project.commit()
    project.save(version(r"\2"))
    yield project, project.index.changes(partners=False)
    project.index.close()


@pytest.mark.parametrize("path", FILES)
def test_each_line_is_judged_as_marked(edited, path):
    lines = enumerate(FILES[path].split("\n"), 1)
    marks = ((number, re.search(r"(?:#|//|<!--) ([!?])", line)) for number, line in lines)
    expected = {number: mark[1] == "!" for number, mark in marks if mark}
    assert {row.line: row.certain for row in edited[1].broken if row.file == path} == expected


def test_a_row_says_what_is_wrong(edited):
    project, changes = edited
    rows = {row.name: row for row in changes.broken if row.file == "count_use.py"}
    assert (rows["few"].reason, rows["few"].target) == ("signature", "count.py:find:function")
    assert rows["keyword"].detail == "it takes no argument named mail"
    done = project.cli("changes", "--check", "--no-partners", "--limit", "99")
    assert (done.status, "calls find: it is not given b" in done.out) == (1, True)
