package main

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Time    string      `xml:"time,attr"`
	Cases   []junitCase `xml:"testcase"`
}

// junitCase has one Failure for all that failed, since many readers show only the first.
// A fixture that cannot be read has an Error.
type junitCase struct {
	Name    string      `xml:"name,attr"`
	Class   string      `xml:"classname,attr"`
	File    string      `xml:"file,attr"`
	Line    int         `xml:"line,attr"`
	Failure *junitFault `xml:"failure"`
	Error   *junitFault `xml:"error"`
}

type junitFault struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func writeJUnit(path string, files []testedFile) error {
	var report junitReport
	for _, file := range files {
		if suite := file.junit(); suite.Tests > 0 {
			report.Suites = append(report.Suites, suite)
			report.junitCounts = junitCounts{report.Tests + suite.Tests, report.Failures + suite.Failures, report.Errors + suite.Errors}
		}
	}
	document, err := xml.MarshalIndent(report, "", "  ")
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err == nil {
		err = os.WriteFile(path, fmt.Appendf(nil, "%s%s\n", xml.Header, document), 0o666)
	}
	if err != nil {
		return fmt.Errorf("cannot write --junit: %w", err)
	}
	return nil
}

// junit spells out control characters, which XML cannot hold.
func (f testedFile) junit() junitSuite {
	file := inert(filepath.ToSlash(f.suite.File))
	suite := junitSuite{Name: file, Time: fmt.Sprintf("%.3f", f.took.Seconds())}
	for _, result := range f.Results {
		c := junitCase{Name: cmp.Or(inert(result.Case), file), Class: file, File: file, Line: result.Line}
		text := inert(strings.Join(result.Failures, "\n"))
		message, _, _ := strings.Cut(text, "\n")
		switch {
		case text == "":
		case result.Case == "":
			c.Error = &junitFault{message, text}
			suite.Errors++
		default:
			c.Failure = &junitFault{message, text}
			suite.Failures++
		}
		suite.Cases, suite.Tests = append(suite.Cases, c), suite.Tests+1
	}
	return suite
}
