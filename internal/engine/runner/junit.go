package runner

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"strconv"
	"strings"

	"github.com/joshdk/go-junit"

	"assay/internal/engine/pattern"
	"assay/internal/engine/policy"
)

// Limits on a JUnit report.
const (
	MaxReportSize  = 64 << 20
	maxReportDepth = 32
)

var (
	errNoCases = errors.New("the report holds no <testcase> in a <testsuite>; check that it is JUnit XML and that tests ran")

	declaration = pattern.Lazy(`<\?xml\s[^>]*\?>`)
	// The library overlooks a test case that stands directly in <testsuites>, so that is read as one more suite.
	outerSuite = pattern.Lazy(`(</?testsuite)s\b`)
)

// ReadJUnit reads a JUnit XML report. One that holds no test is an error.
func ReadJUnit(content []byte) ([]Result, error) {
	results, err := readJUnit(content)
	return tidy(results, strings.NewReplacer()), err
}

func readJUnit(content []byte) ([]Result, error) {
	if len(content) > MaxReportSize {
		return nil, fmt.Errorf("the JUnit report is larger than %d MiB; split it", MaxReportSize>>20)
	}
	content, err := policy.Text(content)
	if err != nil {
		return nil, err
	}
	content = unprintable.ReplaceAll(declaration.ReplaceAll(content, nil), nil)
	claimant, err := claimsFailure(content)
	if err != nil {
		return nil, fmt.Errorf("the report is not JUnit XML: %w", err)
	}
	suites, err := junit.Ingest(outerSuite.ReplaceAll(content, []byte("$1")))
	if err != nil {
		return nil, fmt.Errorf("the report is not JUnit XML: %w", err)
	}
	var results []Result
	for _, suite := range suites {
		results = append(results, suiteResults(suite)...)
	}
	if claimant != "" && len(Failures(results)) == 0 {
		results = append(results, incomplete(claimant, "The report counts or holds a failure outside its tests."))
	}
	if len(results) == 0 {
		return nil, errNoCases
	}
	return results, nil
}

// claimsFailure checks that the XML is whole, and names a suite that counts or holds a failure, which the library may not see.
func claimsFailure(content []byte) (claimant string, err error) {
	decoder, suite := xml.NewDecoder(bytes.NewReader(content)), "suite"
	for depth := 0; depth <= maxReportDepth; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return claimant, nil
		} else if err != nil {
			return "", err
		}
		switch element := token.(type) {
		case xml.StartElement:
			depth++
			if element.Name.Local == "testsuite" {
				suite = cmp.Or(attribute(element, "name"), suite)
			}
			if isFailure(element) {
				claimant = suite
			}
		case xml.EndElement:
			depth--
		}
	}
	return "", fmt.Errorf("it is nested more than %d levels deep", maxReportDepth)
}

func isFailure(element xml.StartElement) bool {
	errored, _ := strconv.Atoi(attribute(element, "errors"))
	failed, _ := strconv.Atoi(attribute(element, "failures"))
	return errored+failed > 0 || strings.EqualFold(element.Name.Local, "error") || strings.EqualFold(element.Name.Local, "failure")
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return strings.TrimSpace(attr.Value)
		}
	}
	return ""
}

func suiteResults(suite junit.Suite) (results []Result) {
	for _, test := range suite.Tests {
		results = append(results, caseResult(suite, test))
	}
	for _, inner := range suite.Suites {
		results = append(results, suiteResults(inner)...)
	}
	return results
}

func caseResult(suite junit.Suite, test junit.Test) Result {
	result := Result{ID: caseID(suite, test), Status: Pass, Seconds: math.Max(0, test.Duration.Seconds())}
	detail, failed := errors.AsType[junit.Error](test.Error)
	switch {
	case test.Status == junit.StatusError:
		result.Status = Error
	case failed, strings.HasPrefix(test.Properties["status"], "fail"):
		result.Status = Fail
	case test.Status == junit.StatusSkipped, test.Properties["status"] == "notrun", test.Properties["status"] == "disabled":
		result.Status = Skipped
	}
	if strings.Contains(detail.Body, test.Message) {
		test.Message = ""
	}
	result.Log = paragraphs(test.Message, detail.Body, test.SystemOut, test.SystemErr)
	return result
}

// caseID starts with the test's file when the report names one, and otherwise with its class.
func caseID(suite junit.Suite, test junit.Test) string {
	name, class := strings.TrimSpace(test.Name), strings.TrimSpace(test.Classname)
	file := strings.ReplaceAll(cmp.Or(test.Properties["file"], suite.Properties["file"]), `\`, "/")
	if file == "" {
		return joinID(cmp.Or(class, suite.Name), name)
	}
	module := strings.ReplaceAll(strings.TrimSuffix(path.Clean(file), path.Ext(file)), "/", ".")
	if class == module || class == file {
		class = ""
	}
	return joinID(path.Clean(file), strings.TrimPrefix(class, module+"."), name)
}

func joinID(parts ...string) string { return joinFilled("::", parts) }

func paragraphs(parts ...string) string { return joinFilled("\n", parts) }

func joinFilled(separator string, parts []string) string {
	var filled []string
	for _, part := range parts {
		if part = strings.TrimSpace(part); part != "" {
			filled = append(filled, part)
		}
	}
	return strings.Join(filled, separator)
}
