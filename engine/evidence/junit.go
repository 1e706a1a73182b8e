package evidence

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

// maxReport is the most bytes of JUnit XML that are read.
const maxReport = 64 << 20

// Report is what JUnit XML from CI says of a commit. corbel did not see those tests run.
type Report struct {
	Commit string `json:"commit"`
	Passed int    `json:"passed"`
	Failed int    `json:"failed"`
	// Files are the test files that its cases come from.
	Files []string `json:"files,omitempty"`
}

// Case is a test that a report shows to have run.
type Case struct {
	// File, Class and Suite are what runners variously say of where it is.
	File  string `json:"file,omitempty"`
	Class string `json:"class,omitempty"`
	Suite string `json:"suite,omitempty"`
	Name  string `json:"name"`
	// Failure is empty for a pass.
	Failure string `json:"failure,omitempty"`
}

type junitSuite struct {
	XMLName xml.Name
	Name    string       `xml:"name,attr"`
	File    string       `xml:"file,attr"`
	Suites  []junitSuite `xml:"testsuite"`
	Cases   []struct {
		Name     string         `xml:"name,attr"`
		Class    string         `xml:"classname,attr"`
		File     string         `xml:"file,attr"`
		Skipped  *struct{}      `xml:"skipped"`
		Failures []junitFailure `xml:"failure"`
		Errors   []junitFailure `xml:"error"`
	} `xml:"testcase"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// ReadJUnit returns the tests in a report that were not skipped.
func ReadJUnit(r io.Reader) ([]Case, error) {
	raw, err := io.ReadAll(io.LimitReader(r, maxReport+1))
	if err != nil {
		return nil, err
	} else if len(raw) > maxReport {
		return nil, fmt.Errorf("it is larger than %d MiB", maxReport>>20)
	}
	text, err := store.Text(raw)
	if err != nil {
		return nil, err
	}
	// Runners copy the output of tests into it, with bytes that XML forbids.
	decoder := xml.NewDecoder(strings.NewReader(strings.Map(func(r rune) rune {
		if r < ' ' && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var root junitSuite
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return nil, errors.New("it is not XML")
	} else if err != nil {
		return nil, err
	}
	if name := root.XMLName.Local; name != "testsuites" && name != "testsuite" {
		return nil, fmt.Errorf("it is not JUnit XML: its root is <%s>, not <testsuites> or <testsuite>", name)
	}
	return root.cases(""), nil
}

func (suite junitSuite) cases(file string) (all []Case) {
	file = cmp.Or(suite.File, file)
	for _, c := range suite.Cases {
		one := Case{File: cmp.Or(c.File, file), Class: c.Class, Suite: suite.Name, Name: c.Name}
		for _, failure := range slices.Concat(c.Failures, c.Errors) {
			first, _, _ := strings.Cut(strings.TrimSpace(cmp.Or(failure.Message, failure.Text)), "\n")
			one.Failure = cmp.Or(one.Failure, first, "failed")
		}
		if c.Skipped == nil || one.Failure != "" {
			all = append(all, one)
		}
	}
	for _, inner := range suite.Suites {
		all = append(all, inner.cases(file)...)
	}
	return all
}

// Attach keeps a report as a proof for the tree of a commit, whose snapshot is at. s is the checkout's.
func Attach(tx *store.Tx, s, at *index.Snapshot, commit string, cases []Case, from Origin) (*Proof, error) {
	if len(cases) == 0 {
		return nil, errors.New("the report shows no test that ran, so it is no proof")
	}
	p := &Proof{ID: from.ID, At: time.Now().UTC(), Tests: SomeTests, Before: Tree(at), After: Tree(at), Holds: []string{Tree(at)}, Report: &Report{Commit: commit}}
	places, files := placesOf(at), map[string]bool{}
	var failures []string
	for _, c := range cases {
		if file := places.find(c); file != "" {
			files[file] = true
		}
		if c.Failure != "" {
			failures = append(failures, strings.TrimSpace(c.Class+" "+c.Name)+": "+c.Failure)
		}
	}
	p.Report.Passed, p.Report.Failed, p.Report.Files = len(cases)-len(failures), len(failures), slices.Sorted(maps.Keys(files))
	if failures != nil {
		p.Exit, p.Output = 1, excerpt(s.Gate.Redact(strings.Join(failures, "\n")))
		p.Failure = fingerprint(p.Exit, p.Output)
	}
	return p, put(tx, s, p, false, timeline.Event{Kind: timeline.Test, Summary: p.Outcome()}, from)
}

// places finds a test file by each ending of its path, with no extension. An ending that two share finds neither.
type places map[string]string

func placesOf(s *index.Snapshot) places {
	found := places{}
	for _, f := range s.Files {
		names := []string{strings.TrimSuffix(f.Path, path.Ext(f.Path))}
		if f.Role != index.Test && f.Language != "Rust" {
			continue
		} else if f.Language == "Go" { // its reports name a package and a function
			for _, test := range inventory.GoTests(f) {
				names = append(names, path.Join(path.Dir(f.Path), test))
			}
		}
		for _, name := range names {
			for more := true; more; _, name, more = strings.Cut(name, "/") {
				if other, taken := found[name]; taken && other != f.Path {
					found[name] = ""
				} else {
					found[name] = f.Path
				}
			}
		}
	}
	return found
}

var separators = strings.NewReplacer(".", "/", "::", "/", `\`, "/", "$", "/", "+", "/")

func (p places) find(c Case) string {
	function, _, _ := strings.Cut(c.Name, "/")
	var names []string
	for _, file := range []string{c.File, c.Class, c.Suite} {
		if file = strings.ReplaceAll(file, `\`, "/"); strings.Contains(file, "/") || file == c.File {
			names = append(names, strings.TrimSuffix(file, path.Ext(file)))
		}
	}
	names = append(names, c.Class+"/"+function)
	// A class may be followed by those nested in it, and in Python it follows its module.
	for class := separators.Replace(c.Class); class != "." && class != "" && class != "/"; class = path.Dir(class) {
		names = append(names, class)
	}
	for _, name := range names {
		for more := name != ""; more; _, name, more = strings.Cut(name, "/") {
			if file, known := p[name]; known {
				return file
			}
		}
	}
	return ""
}
