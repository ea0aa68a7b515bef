"""A truth for `sites.py` from the compiler of Kotlin 2.3 or of Scala 3.4.

python -m benchmarks.jvm_truth kotlin|scala HOME FOLDER [COMPILER_OPTION...] > TRUTH.json

HOME is where the compiler is installed, and FOLDER has the sources of one compilation. Kotlin's
must compile. In Scala's, what a missing dependency leaves untyped is no site.

`tracers/Truth.kt` and `tracers/Truth.scala` run in the compiler, and print rows with tabs:

    definition  FILE  NAME  LINE
    call        FILE  LINE  TARGET_FILE  TARGET_NAME  TARGET_LINE
    implied     the same, for what may have an edge and need not

Implied are the uses of properties, Kotlin's operators, Scala's implicits and extractors, and the
constructors of bases. A construction calls the class. Fields are no definitions.
"""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from benchmarks.corpora import CACHE

TRACERS = Path(__file__).parent / "tracers"
_REGISTRAR = "META-INF/services/org.jetbrains.kotlin.compiler.plugin.CompilerPluginRegistrar"


def main() -> None:
    language, home, folder, *options = sys.argv[1:]
    root = Path(folder).resolve()
    command = {"kotlin": _kotlinc, "scala": _scalac}[language](Path(home), root)
    printed = subprocess.run([*command, *options], stdout=subprocess.PIPE, text=True).stdout
    rows = [line.replace(f"{root}/", "").split("\t") for line in dict.fromkeys(printed.split("\n"))]
    definitions, sites = [], []
    for kind, *fields in rows:
        if kind == "definition":
            file, name, line = fields
            definitions.append([file, name, int(line)])
        elif kind in ("call", "implied"):
            file, line, home_file, name, home_line = fields
            targets = [[home_file, name, int(home_line)]] if (root / home_file).is_file() else []
            wanted, allowed = (targets, []) if kind == "call" else ([], targets)
            sites.append([file, int(line), name, wanted, allowed])
    if not sites:
        raise SystemExit(f"the compiler gave no calls for {folder}")
    truth = {"definitions": definitions, "sites": sites}
    json.dump({"corpus": folder, "method": f"{language}c", **truth}, sys.stdout)


def _kotlinc(home: Path, root: Path) -> list[str]:
    kotlinc, plugin = str(home / "bin" / "kotlinc"), CACHE / "kotlin-truth.jar"
    if _is_outdated(plugin, TRACERS / "Truth.kt"):
        compiler = home / "lib" / "kotlin-compiler.jar"
        subprocess.run([kotlinc, "-cp", compiler, TRACERS / "Truth.kt", "-d", plugin], check=True)
        with zipfile.ZipFile(plugin, "a") as jar:
            jar.writestr(_REGISTRAR, "Truth")
    return [kotlinc, "-nowarn", f"-Xplugin={plugin}", *map(str, root.rglob("*.kt"))]


def _scalac(home: Path, root: Path) -> list[str]:
    driver = CACHE / "scala-truth.jar"
    path = os.pathsep.join(map(str, home.rglob("*.jar")))
    if _is_outdated(driver, TRACERS / "Truth.scala"):
        scalac = ["java", "-cp", path, "dotty.tools.dotc.Main", "-usejavacp"]
        subprocess.run([*scalac, "-d", driver, TRACERS / "Truth.scala"], check=True)
    sources = map(str, [*root.rglob("*.scala"), *root.rglob("*.java")])
    java = ["java", "-Xss16m", "-cp", f"{path}{os.pathsep}{driver}"]
    return [*java, "Truth", "-usejavacp", "-nowarn", *sources]


def _is_outdated(built: Path, source: Path) -> bool:
    built.parent.mkdir(parents=True, exist_ok=True)
    return not built.exists() or built.stat().st_mtime < source.stat().st_mtime


if __name__ == "__main__":
    main()
