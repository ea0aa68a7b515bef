"""Java as applications write it: builds of several modules, Lombok, libraries, new syntax."""

import pytest

from tests.fixture import derive

PETS = """
class Cat { void speak() {} }
class Dog { void speak() {} }
"""
IMPORTS = """
import java.util.*;
import lombok.*;
import lombok.experimental.Accessors;
import org.mockito.ArgumentCaptor;
import org.springframework.data.jpa.repository.*;
import reactor.core.publisher.Mono;
import jakarta.persistence.EntityManager;
import static org.mockito.BDDMockito.*;
"""
MODELS = """
@Data @Builder(toBuilder = true) class Home { Cat cat; Dog dog; static Dog stray; }
@Value(staticConstructor = "of") @With class Pair { Cat first; Dog second; }
@Getter @Setter @Accessors(fluent = true) class Fluent { Cat cat; }
class Partly { @Getter Cat cat; @Builder(builderMethodName = "make") Partly(Cat cat) {} }
@Getter class Written { Dog pet; Cat getPet() { return null; } }
interface Cats extends JpaRepository<Cat, Long> {}
"""


def speakers(graph, caller):
    return {target.split(":")[1] for target in graph.targets(caller) if "speak" in target}


@pytest.mark.parametrize(
    ("parameters", "body"),
    [
        ("Home h", "h.getCat().speak()"),
        ("", "Home.builder().dog(null).cat(null).build().getCat().speak()"),
        ("Home h", "val copy = h.toBuilder().build(); copy.getCat().speak()"),
        ("Home.HomeBuilder b", "b.build().getCat().speak()"),
        ("", "Pair.of(null, null).withSecond(null).getFirst().speak()"),
        ("Fluent f", "f.cat(null).cat().speak()"),
        ("", "Partly.make().cat(null).build().getCat().speak()"),
        ("Written w", "w.getPet().speak()"),
        ("Cats cats", "cats.findAll().forEach(x -> x.speak())"),
        ("Cats cats", "cats.save(null).speak()"),
        ("Cats cats, Pageable page", "cats.findAll(page).stream().forEach(x -> x.speak())"),
        ("EntityManager m", "m.find(Cat.class, 1).speak()"),
        ("Mono<Home> m", "m.flatMap(h -> Mono.just(h.getCat())).doOnNext(x -> x.speak())"),
        ("", "var x = mock(Cat.class); x.speak()"),
        ("Cat x", "doNothing().when(x).speak()"),
        ("Cat x", "then(x).should(times(1)).speak()"),
        ("ArgumentCaptor<Cat> c", "c.getValue().speak()"),
    ],
)
def test_a_value_keeps_its_type_through_a_library(parameters, body):
    graph = derive(
        {"A.java": f"{IMPORTS}{PETS}{MODELS} class A {{ void run({parameters}) {{ {body}; }} }}"}
    )
    assert speakers(graph, "A.java:A.run:method") == {"Cat.speak"}


def test_a_call_of_a_generated_method_goes_to_the_one_that_it_implements():
    named = "interface Named { Object getCat(); } @Data class Pet implements Named { Cat cat; }"
    run = "class A { void run(Pet pet) { pet.getCat().speak(); } }"
    called = derive({"A.java": IMPORTS + PETS + named + run}).targets("A.java:A.run:method")
    assert called == {"A.java:Named.getCat:method", "A.java:Cat.speak:method"}


def test_a_library_counts_only_where_it_is_imported():
    graph = derive(
        {
            "A.java": f"""
        import other.*;
        {PETS}{MODELS}
        class A {{ void run(Home h, Cats cats) {{ h.getCat().speak(); cats.save(null).speak(); }} }}
    """
        }
    )
    assert speakers(graph, "A.java:A.run:method") == set()


@pytest.mark.parametrize(
    "body",
    [
        "switch (o) { case Event.Met(Dog d, var x) -> x.speak(); default -> {} }",
        "if (o instanceof Event.Late(Event.Met(_, final Cat x))) x.speak();",
        "switch (o) { case final Cat x -> x.speak(); case Dog _, Event _ -> {} }",
    ],
)
def test_the_patterns_of_java_21(body):
    events = "interface Event { record Met(Dog dog, Cat cat) {} record Late(Met met) {} }"
    graph = derive({"A.java": f"{PETS}{events} class A {{ void run(Object o) {{ {body} }} }}"})
    assert graph.diagnostics == []
    assert speakers(graph, "A.java:A.run:method") == {"Cat.speak"}


def test_a_compact_source_file_and_statements_before_a_constructor_s_call():
    graph = derive(
        {
            "A.java": f"""
        import module java.base;
        void main() {{ greet("x"); pet.speak(); }}
        void greet(String @Nullable ... names) {{}}
        Cat pet = null;
        {PETS}
        class Box {{ Box(int size) {{}} Box() {{ int size = 1; this(size); }} }}
    """
        }
    )
    assert graph.diagnostics == []
    assert graph.targets("A.java:main:function") == {
        "A.java:greet:function",
        "A.java:Cat.speak:method",
    }
    assert graph.targets("A.java:Box.Box:method:1") == {"A.java:Box.Box:method"}


def test_what_a_class_inherits_from_the_jdk_hides_the_class_around_it():
    graph = derive(
        {
            "A.java": """
        class A {
            void flush() {} void repaint() {} void own() {}
            class Out extends java.io.FilterOutputStream { void run() { flush(); repaint(); } }
            class Base extends javax.swing.JPanel {}
            class View extends Base { void run() { repaint(); own(); } }
        }
    """
        }
    )
    assert graph.targets("A.java:A.Out.run:method") == {"A.java:A.repaint:method"}
    assert graph.targets("A.java:A.View.run:method") == {"A.java:A.own:method"}


def pom(name, *uses, parent=""):
    listed = "".join(f"<dependency><artifactId>{each}</artifactId></dependency>" for each in uses)
    inherits = f"<parent><artifactId>{parent}</artifactId></parent>" if parent else ""
    return (
        f'<project xmlns="http://maven.apache.org/POM/4.0.0">{inherits}'
        f"<artifactId>{name}</artifactId><dependencies>{listed}</dependencies></project>"
    )


MAVEN = {"libs/core-lib/pom.xml": pom("core"), "apps/batch/pom.xml": pom("batch")}
GRADLE = {"libs/core-lib/build.gradle": "", "apps/batch/build.gradle": ""}
CORE = {"libs/core-lib/Dates.java:Dates.today:method"}


@pytest.mark.parametrize(
    ("builds", "called"),
    [
        (MAVEN | {"apps/web/pom.xml": pom("web", "junit", "core")}, CORE),
        (MAVEN | {"apps/web/pom.xml": pom("web", "mid"), "mid/pom.xml": pom("mid", "core")}, CORE),
        (
            MAVEN | {"apps/web/pom.xml": pom("web", parent="all"), "pom.xml": pom("all", "core")},
            CORE,
        ),
        (MAVEN | {"apps/web/pom.xml": pom("web", "junit")}, set()),
        (
            GRADLE | {"apps/web/build.gradle": "dependencies { api project(':libs:core-lib') }"},
            CORE,
        ),
        (
            GRADLE | {"apps/web/build.gradle.kts": "dependencies { api(projects.libs.coreLib) }"},
            CORE,
        ),
        (GRADLE | {"apps/web/build.gradle": "// api project(':libs:core-lib')"}, set()),
        (
            GRADLE | {"apps/web/build.gradle": "plugins { id 'shop.conventions' }"},
            {"apps/batch/Dates.java:Dates.today:method"},
        ),
    ],
)
def test_a_module_sees_what_it_depends_on(builds, called):
    dates = "package demo; public class Dates { public static void today() {} }"
    page = "package web; class Page { void show() { demo.Dates.today(); } }"
    sources = {"libs/core-lib/Dates.java": dates, "apps/batch/Dates.java": dates}
    graph = derive(builds | sources | {"apps/web/Page.java": page})
    assert graph.targets("apps/web/Page.java:Page.show:method") == called


def test_a_malformed_pom_is_named():
    (diagnostic,) = derive({"pom.xml": "<project>"}).diagnostics
    assert (diagnostic.path, diagnostic.code) == ("pom.xml", "bad-configuration")
