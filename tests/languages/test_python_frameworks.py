"""What FastAPI, pytest, Django, SQLAlchemy, SQLModel and Pydantic wire up and give back."""

import pytest

from tests.fixture import derive

DJANGO = """
--- shop/__init__.py
--- shop/models.py
from django.db import models
class Open(models.QuerySet):
    def late(self): return self.filter(late=True)
class Orders(models.Manager): ...
class Customer(models.Model):
    parent = models.ForeignKey("self", on_delete=models.CASCADE, related_name="children")
    def close(self): ...
class Order(models.Model):
    customer = models.ForeignKey(Customer, on_delete=models.CASCADE)
    bill = models.OneToOneField(to="money.Bill", on_delete=models.CASCADE)
    watchers = models.ManyToManyField("Customer", related_name="watched")
    open = Open.as_manager()
    managed = Orders()
    both = Orders.from_queryset(Open)()
    def close(self): ...
--- money/models.py
from django.db.models import Model
class Bill(Model):
    def close(self): ...
--- other/models.py
class Bill:
    def close(self): ...
--- use.py
import django.db.models
from django import forms
from django.shortcuts import get_list_or_404, get_object_or_404
from django.views import generic
from rest_framework import serializers, viewsets
from money.models import Bill
from shop.models import *
class Form(forms.ModelForm):
    class Meta:
        model = Order
class Detail(generic.DetailView):
    model = Customer
class Api(viewsets.ModelViewSet):
    queryset = Order.objects.all()
"""
ALCHEMY = """
--- use.py
import sqlalchemy as sa
import sqlmodel
from flask_sqlalchemy import SQLAlchemy
from pydantic import BaseModel, TypeAdapter
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, relationship, sessionmaker
db, Local = SQLAlchemy(), sessionmaker()
class Base(DeclarativeBase): ...
class Order(Base):
    customer = relationship("Customer", backref="orders")
    bills: Mapped[list["Bill"]] = relationship()
    def close(self): ...
class Customer(db.Model):
    def close(self): ...
class Bill(sqlmodel.SQLModel, table=True):
    def close(self): ...
class Form(BaseModel):
    def close(self): ...
"""


def closed(project, values, parameters=""):
    """For each value, the classes whose `close` is certainly called on it."""
    uses = (f"async def use{n}({parameters}): ({v}).close()\n" for n, v in enumerate(values))
    graph = derive(project + "".join(uses))
    return {
        value: " ".join(
            target.split(":")[1].removesuffix(".close")
            for target in sorted(graph.targets(f"use.py:use{n}:function"))
            if ".close:" in target and not target.startswith("other")
        )
        for n, value in enumerate(values)
    }


def test_django_gives_back_the_model():
    expected = {
        "Order.objects.filter(a=1).exclude(b=2).order_by('c')[:5].first()": "Order",
        "await Customer.objects.aget(pk=1)": "Customer",
        "Order.objects.get_or_create()[0]": "Order",
        "[each for each in Order.objects.all()][0]": "Order",
        "Order.open.late().late().get()": "Order",
        "Order.managed.filter().last()": "Order",
        "Order.both.late().get()": "Order",
        "get_object_or_404(Order.objects.all(), pk=1).customer.parent": "Customer",
        "get_list_or_404(Order)[0].bill": "Bill",
        "Order().watchers.first()": "Customer",
        "Customer().order_set.latest()": "Order",
        "Customer().watched.get()": "Order",
        "Customer().children.get()": "Customer",
        "Bill().order": "Order",
        "Form().save()": "Order",
        "Detail().get_object()": "Customer",
        "Api().get_object()": "Order",
        "Customer().customer_set.get()": "",
        "Bill().order_set.get()": "",
        "Order.objects.values().first()": "",
        "Order.objects.count()": "",
    }
    assert closed(DJANGO, expected) == expected


def test_sqlalchemy_sqlmodel_and_pydantic_give_back_the_model():
    expected = {
        "s.get(Order, 1)": "Order",
        "s.query(Order).filter().join(Bill).first().customer": "Customer",
        "s.scalars(sa.select(Order).where()).unique().all()[0].bills[0]": "Bill",
        "(await a.execute(sa.select(Order))).scalar_one()": "Order",
        "Local().scalar(sa.select(Bill))": "Bill",
        "Customer.query.get_or_404(1).orders[0]": "Order",
        "db.session.execute(db.select(Customer)).scalars().one()": "Customer",
        "m.exec(sqlmodel.select(Bill).limit(1)).first()": "Bill",
        "Bill.model_validate(1)": "Bill",
        "Form.model_validate_json('').model_copy()": "Form",
        "TypeAdapter(Form).validate_python(1)": "Form",
        "Form().model_dump()": "",
        "s.scalar(sa.select(Order.id))": "",
        "s": "",
    }
    sessions = "s: Session, a: AsyncSession, m: sqlmodel.Session"
    assert closed(ALCHEMY, expected, sessions) == expected


def test_a_member_that_a_stub_leaves_out_is_the_dependency_s():
    graph = derive(DJANGO + "def use(): Order.objects.get().save(); Order.objects.count()\n")
    assert not graph.unbound


WIRING = """
--- deps.py
class User:
    def greet(self): ...
class Decoy:
    def greet(self): ...
class Roles:
    def __call__(self): return User()
def current(): yield User()
def require(role): ...
def unused(): ...
admins = Roles()
--- api.py
import typing as t
import deps
from deps import *
from fastapi import Depends
"""


@pytest.mark.parametrize(
    ("code", "used"),
    [
        ("def use(u: t.Annotated[int, Depends(deps.current), 'unused']): ...", "current:function"),
        ("def use(u: 'list[t.Annotated[int, Depends(current)]]'): ...", "current:function"),
        (
            "def use(u: t.Annotated[int, F(lambda unused: current(unused))]): ...",
            "current:function",
        ),
        ("def use(u: t.Annotated[int, Depends(require('a'))]): ...", "require:function"),
        ("@mark.parametrize('n', [require()])\ndef use(n): ...", "require:function"),
        ("def use(u=Depends(require('a'))): ...", "require:function"),
        ("@app.get(dependencies=[Depends(require('a'))])\ndef use(): ...", "require:function"),
    ],
)
def test_what_a_header_names_is_a_reference(code, used):
    assert derive(WIRING + code).targets("api.py:use:function", "REFERENCES") == {f"deps.py:{used}"}


def test_a_variable_refers_to_what_makes_its_value_and_to_what_calling_it_runs():
    assert derive(WIRING).targets("deps.py:admins:variable", "REFERENCES") == {
        "deps.py:Roles:class",
        "deps.py:Roles.__call__:method",
    }


@pytest.mark.parametrize("dependency", ["current", "admins", "User"])
def test_a_parameter_holds_what_its_dependency_gives(dependency):
    graph = derive(WIRING + f"def use(user=Depends({dependency})): user.greet()")
    assert graph.targets("api.py:use:function") == {"deps.py:User.greet:method"}


FIXTURES = """
--- shop.py
class A:
    def go(self): ...
class B:
    def go(self): ...
--- conftest.py
import pytest
from shop import *
pytest_plugins = ["kit.plugin"]
@pytest.fixture
def thing(): return A()
@pytest.fixture(name="renamed")
def _make(): yield B()
@pytest.fixture
def factory(): return lambda: B()
def plain(): return A()
--- kit/plugin.py
from collections.abc import Generator
from pytest import fixture
from shop import B
@fixture
def plugged() -> Generator[B, None, None]: ...
--- kit/shared.py
import pytest, shop
@pytest.fixture
def imported(): return shop.A()
--- tests/deep/conftest.py
import pytest
@pytest.fixture
def thing(thing): return [thing]
--- tests/deep/test_a.py
import pytest, shop
from kit.shared import imported
def test_override(thing): thing[0].go()
def test_renamed(renamed): renamed.go()
def test_factory(factory): factory().go()
def test_plugged(plugged): plugged.go()
def test_imported(imported): imported.go()
def test_no_fixture(plain): plain.go()
@pytest.mark.parametrize("n, renamed", [])
def test_parametrized(n, renamed): renamed.go()
@pytest.mark.usefixtures("factory")
def test_marked(renamed: shop.A): renamed.go()
class Base:
    @pytest.fixture
    def renamed(self): return shop.A()
class TestIt(Base):
    def test_inherited(self, renamed): renamed.go()
"""


def test_a_test_s_parameter_holds_what_the_nearest_fixture_gives():
    graph = derive(FIXTURES)
    called = {(a.split(":")[1], b.split(":")[1]) for a, b in graph.pairs() if ".go:" in b}
    assert called == {
        ("test_override", "A.go"),
        ("test_renamed", "B.go"),
        ("test_factory", "B.go"),
        ("test_plugged", "B.go"),
        ("test_imported", "A.go"),
        ("test_marked", "A.go"),
        ("TestIt.test_inherited", "A.go"),
    }
    assert graph.targets("tests/deep/test_a.py:test_marked:function", "REFERENCES") == {
        "conftest.py:factory:function",
        "conftest.py:_make:function",
        "shop.py:A:class",
    }
