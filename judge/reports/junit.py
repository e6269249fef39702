"""The results of `judge run` as JUnit XML: a suite for each solution, and a test for each case."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from judge.judging.expectations import SolutionResult
from judge.model.text import printable
from judge.reports.failures import explain

_TAG_BY_TOTAL = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def as_xml(results: list[SolutionResult]) -> bytes:
    root = Element("testsuites")
    root.extend([_suite(result) for result in results])
    for element in (root, *root):
        for total, tag in _TAG_BY_TOTAL.items():
            element.set(total, str(len(element.findall(f".//{tag}"))))
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _suite(result: SolutionResult) -> Element:
    """A solution that is known to be wrong, and fails as it should, has no failure here."""
    name = printable(f"{result.problem.name}.{result.solution.name}")
    suite = Element("testsuite", name=name)
    surprises = result.surprises
    for case in result.cases:
        test = SubElement(
            suite, "testcase", name=printable(case.name), classname=name, time=f"{case.cpu_ms / 1000:.3f}"
        )
        if case.verdict == "SKIP":
            SubElement(test, "skipped")
        elif case.verdict != "AC" and surprises:
            failure = SubElement(test, "error" if case.verdict == "JE" else "failure")
            failure.attrib = {"type": case.verdict, "message": case.message}
            failure.text = "\n".join(explain(case))
    if surprises and result.expect != "AC":
        test = SubElement(suite, "testcase", name="expected verdict", classname=name, time="0")
        SubElement(test, "failure", type=result.verdict, message="; ".join(surprises))
    return suite
