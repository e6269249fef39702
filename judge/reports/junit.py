"""The results of `judge run` as JUnit XML: a suite for each solution, and a test for each case."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from judge.judging.scoring import SolutionResult
from judge.model.text import printable
from judge.reports.results import explain


def as_xml(results: list[SolutionResult]) -> bytes:
    root = Element("testsuites")
    for result in results:
        name = printable(f"{result.problem.name}.{result.solution.name}")
        suite = SubElement(root, "testsuite", name=name)
        for case in result.cases:
            test = SubElement(
                suite, "testcase", name=printable(case.name), classname=name, time=f"{case.cpu_ms / 1000:.3f}"
            )
            if case.verdict == "SKIP":
                SubElement(test, "skipped")
            elif (
                case.verdict != "AC" and result.surprises
            ):  # a known-wrong solution that fails as it should is no failure
                kind = "error" if case.verdict == "JE" else "failure"
                SubElement(test, kind, type=case.verdict, message=case.message).text = "\n".join(explain(case))
        if result.surprises and result.expect != "AC":
            test = SubElement(suite, "testcase", name="expected verdict", classname=name, time="0")
            SubElement(test, "failure", type=result.verdict, message="; ".join(result.surprises))
    for element in (root, *root):
        for total, tag in ("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped"):
            element.set(total, str(len(element.findall(f".//{tag}"))))
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"
