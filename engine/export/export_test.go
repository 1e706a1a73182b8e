package export_test

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"corbel/engine/export"
	"corbel/engine/git/gittest"
	"corbel/engine/index"
	"corbel/engine/index/indextest"
)

type writer func(context.Context, *index.Snapshot, export.Choice, io.Writer) error

var writers = map[string]writer{"mermaid": export.Mermaid, "svg": export.SVG, "drawio": export.DrawIO, "pdf": export.PDF}

var all, odd = export.Choice{Flows: []string{"all"}}, export.Choice{Flows: []string{"odd"}}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func snapshot(t *testing.T, archive string) *index.Snapshot {
	return indextest.Snapshot(t, gittest.New(t, archive).Repo)
}

func oddPlan(t *testing.T) string {
	archive, err := os.ReadFile("testdata/odd.txtar")
	check(t, err)
	return string(archive)
}

func (w writer) text(t *testing.T, s *index.Snapshot, c export.Choice) string {
	t.Helper()
	var out strings.Builder
	check(t, w(t.Context(), s, c, &out))
	return out.String()
}

// poppler runs one of its programs on a PDF, whose path replaces the argument "PDF".
func poppler(t *testing.T, pdf, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CORBEL_REQUIRE_READERS") == "" {
		t.Skipf("there is no %s on PATH; install poppler-utils", program)
	}
	file := filepath.Join(t.TempDir(), "map.pdf")
	check(t, os.WriteFile(file, []byte(pdf), 0o600))
	args[slices.Index(args, "PDF")] = file
	var complaints bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("%s: %v\n%s", program, err, &complaints)
	}
	return string(out)
}

// xmlTexts returns the character data and the attributes of a document, which must be well formed.
func xmlTexts(t *testing.T, document string) (texts []string) {
	t.Helper()
	for decoder := xml.NewDecoder(strings.NewReader(document)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		}
		check(t, err)
		switch token := token.(type) {
		case xml.CharData:
			texts = append(texts, string(token))
		case xml.StartElement:
			for _, attribute := range token.Attr {
				texts = append(texts, attribute.Value)
			}
		}
	}
}

func TestSameFilesGiveSameBytes(t *testing.T) {
	one, other := snapshot(t, oddPlan(t)), snapshot(t, oddPlan(t))
	for name, write := range writers {
		if write.text(t, one, all) != write.text(t, other, all) {
			t.Errorf("%s differs between two checkouts", name)
		}
	}
}

func TestNoPlanAndNoFiles(t *testing.T) {
	withoutPlan, _, _ := strings.Cut(oddPlan(t), "-- .corbel/")
	empty, bare := snapshot(t, ""), snapshot(t, withoutPlan)
	for name, write := range writers {
		if write.text(t, empty, all) == "" || name != "pdf" && !strings.Contains(write.text(t, bare, export.Choice{}), "cart") {
			t.Errorf("%s shows nothing", name)
		}
	}
}

type drawing struct {
	Pages []struct {
		Name    string `xml:"name,attr"`
		Objects []struct {
			ID    string `xml:"id,attr"`
			Label string `xml:"label,attr"`
			Cell  struct {
				Style  string `xml:"style,attr"`
				Parent string `xml:"parent,attr"`
				Source string `xml:"source,attr"`
				Target string `xml:"target,attr"`
				Box    struct {
					X float64 `xml:"x,attr"`
					Y float64 `xml:"y,attr"`
					W float64 `xml:"width,attr"`
					H float64 `xml:"height,attr"`
				} `xml:"mxGeometry"`
			} `xml:"mxCell"`
		} `xml:"mxGraphModel>root>object"`
	} `xml:"diagram"`
}

func drawn(t *testing.T, s *index.Snapshot, c export.Choice) (d drawing) {
	t.Helper()
	check(t, xml.Unmarshal([]byte(writers["drawio"].text(t, s, c)), &d))
	return d
}

func TestDrawIOKeepsNodesGroupsAndEdges(t *testing.T) {
	page := drawn(t, snapshot(t, oddPlan(t)), odd).Pages[0]
	got := []string{"page " + page.Name}
	for _, o := range page.Objects {
		if o.Cell.Source != "" {
			got = append(got, fmt.Sprintf("%s -> %s: %s", o.Cell.Source, o.Cell.Target, o.Label))
			continue
		}
		if got = append(got, fmt.Sprintf("%s in %s: %s", o.ID, o.Cell.Parent, o.Label)); o.ID == "node:inner" && !strings.Contains(o.Cell.Style, "cylinder") {
			t.Errorf("a data store has the style %s", o.Cell.Style)
		}
		for _, other := range page.Objects {
			a, b := o.Cell.Box, other.Cell.Box
			if other.ID == o.Cell.Parent && (a.X < 0 || a.Y < 0 || a.X+a.W > b.W || a.Y+a.H > b.H) {
				t.Errorf("%s juts out of %s", o.ID, other.ID)
			}
			if other.ID != o.ID && other.Cell.Parent == o.Cell.Parent && b.W > 0 && a.X < b.X+b.W && b.X < a.X+a.W && a.Y < b.Y+b.H && b.Y < a.Y+a.H {
				t.Errorf("%s overlaps %s", o.ID, other.ID)
			}
		}
	}
	for _, want := range []string{
		`page Odd </title> "flow"`, `group:end in 1: Group <b>"one"</b> ]]>`, "node:end in group:end: end",
		`node:script in group:end: </script><img src=x onerror="window.hit=1">`, "node:inner in node:outer: 注文データ",
		`node:end -> node:script: a|b "c" --> <i>d</i>`, "node:end -> node:inner: reaches in", "node:end -> node:cart: rests on",
		"node:outer -> node:inner: holds", "node:inner -> node:korean: 読む", "node:script -> node:comment: ",
	} {
		if !slices.Contains(got, want) {
			t.Errorf("%q is not among:\n%s", want, strings.Join(got, "\n"))
		}
	}
}

// tangle has some packages, each of which imports all before it.
func tangle(packages int) string {
	archive := "-- go.mod --\nmodule tangle\n"
	for i := range packages {
		archive += fmt.Sprintf("-- p%c/p.go --\npackage p\n", 'a'+i)
		for j := range i {
			archive += fmt.Sprintf("import _ \"tangle/p%c\"\n", 'a'+j)
		}
	}
	return archive
}

func TestDenseLevelHidesNoEdge(t *testing.T) {
	const packages, edges = 8, 8 * 7 / 2
	s, one := snapshot(t, tangle(packages)), export.Choice{Flows: []string{"structure"}, Depth: 1}
	svg := writers["svg"].text(t, s, one)
	got := map[string]int{
		"mermaid": strings.Count(writers["mermaid"].text(t, s, one), " --> "),
		"drawio":  strings.Count(writers["drawio"].text(t, s, one), `edge="1"`),
		"svg":     len(regexp.MustCompile(`>1</text>|p[a-z] \(1\)`).FindAllString(svg, -1)),
	}
	if diff := cmp.Diff(map[string]int{"mermaid": edges, "drawio": edges, "svg": edges}, got); diff != "" || !strings.Contains(svg, "Not drawn above") {
		t.Errorf("%s\n%s", diff, svg)
	}
}

func TestSecretsAndControlsStayOut(t *testing.T) {
	token := "ghp_" + "k7Qm2Xv9Lp4Rt8Wz1Nb6Yc3Hd5Jf0Gs2Ae7U"
	s := snapshot(t, fmt.Sprintf(`
-- .corbel/project.json --
{"privacy": {"neverSend": [".corbel/nodes/plans.md"]}}
-- .corbel/flows/odd.md --
---
groups: [{id: g, name: %[1]s}]
---
# Flow %[1]s
-- .corbel/nodes/a.md --
---
flow: odd
group: g
kind: "bell\a \e[2J \u202e \uffff"
tags: [%[1]s]
criteria: [{text: %[1]s}]
edges: [{to: plans, label: %[1]s, kind: concept}]
---
# Key %[1]s

Use %[1]s here.
-- .corbel/nodes/plans.md --
---
flow: odd
---
# Merger

The merger is in May.
`, token))
	for name, write := range writers {
		text := write.text(t, s, all)
		switch name {
		case "pdf":
			text = strings.ReplaceAll(poppler(t, text, "pdftotext", "PDF", "-"), "\n", "")
		case "svg", "drawio":
			text = strings.Join(xmlTexts(t, text), "")
		}
		if strings.Contains(text, token[4:14]) || strings.Contains(text, "erger") || strings.ContainsAny(text, "\a\x1b\u202e\uffff") || !strings.Contains(text, "withheld") {
			t.Errorf("%s has:\n%s", name, text)
		}
	}
}

func TestAShortHexColourIsTheLongOne(t *testing.T) {
	drawn := func(color string) string {
		s := snapshot(t, "-- core/core.go --\npackage core\n-- .corbel/nodes/core.md --\n---\nscope: [core/]\ncolor: \""+color+"\"\n---\n# Core\n")
		return writer(export.Mermaid).text(t, s, export.Choice{})
	}
	if short, long := drawn("#0a8"), drawn("#00aa88"); short != long || !strings.Contains(long, "style core fill:") {
		t.Errorf("#0a8 gives\n%s\nand #00aa88\n%s", short, long)
	}
}

func TestChoices(t *testing.T) {
	s := snapshot(t, oddPlan(t))
	for _, c := range []struct {
		export.Choice
		has, lacks string
	}{
		{export.Choice{}, "cart", "注文"},
		{odd, "end_ -.->|\"reaches in\"| inner", "subgraph odd"},
		{export.Choice{Flows: []string{"Odd", "odd"}, Depth: 1}, "end_ -.->|\"reaches in\"| outer", "注文"},
		{export.Choice{Node: "café việt nam"}, "注文", "nine"},
		{export.Choice{Node: "node:9"}, "nine", "注文"},
		{all, "subgraph odd", "no flow"},
		{export.Choice{Flows: []string{"even"}}, `no flow "even"; the flows are structure, odd`, "flowchart"},
		{export.Choice{Node: "crat"}, `no node or path "crat"`, "flowchart"},
		{export.Choice{Node: "cart", Flows: []string{"odd"}}, "is in the flow structure", "flowchart"},
		{export.Choice{Depth: -1}, "depth must be", "flowchart"},
	} {
		var out strings.Builder
		err := export.Mermaid(t.Context(), s, c.Choice, &out)
		if got := fmt.Sprint(out.String(), err); !strings.Contains(got, c.has) || strings.Contains(got, c.lacks) {
			t.Errorf("%+v gives:\n%s", c, got)
		}
	}
}

func TestPDFKeepsNames(t *testing.T) {
	pdf := writers["pdf"].text(t, snapshot(t, oddPlan(t)), odd)
	if info := poppler(t, pdf, "pdfinfo", "PDF"); !strings.Contains(info, "841.89 x 595.28 pts (A4)") {
		t.Errorf("it is not A4 on its side:\n%s", info)
	}
	_, nodes, _ := strings.Cut(poppler(t, pdf, "pdftotext", "-raw", "PDF", "-"), "\fNode index")
	for _, name := range []string{"Café Việt Nam", "注文データ", "결제 Заказы Ωμέγα", "🚀", "O'Brien (admin)", `%% a %%{init: {}}%% ]]>`, "<script>window.hit"} {
		if !strings.Contains(nodes, name) {
			t.Errorf("the index lacks %q:\n%s", name, nodes)
		}
	}
}

func TestPDFSplitsALargeLevel(t *testing.T) {
	const nodes = 90
	archive := ""
	for i := range nodes {
		archive += fmt.Sprintf("-- .corbel/nodes/n%d.md --\n---\nflow: odd\nedges: [{to: n%d, label: feeds}]\n---\n# Item%02d\n\nIt does one thing.\n", i, (i+7)%nodes, i)
	}
	pdf := writers["pdf"].text(t, snapshot(t, archive), odd)
	pages := strings.Split(poppler(t, pdf, "pdftotext", "-raw", "PDF", "-"), "\f")
	references := regexp.MustCompile(`p\. (\d+)\s+(Item\d\d)`).FindAllStringSubmatch(strings.Join(pages, "\n"), -1)
	if len(references) != nodes {
		t.Fatalf("the index has %d page numbers:\n%s", len(references), strings.Join(pages, "\n"))
	}
	if !strings.Contains(pages[1], "feeds") {
		t.Errorf("the first picture has no edge:\n%s", pages[1])
	}
	for _, match := range references {
		if page, _ := strconv.Atoi(match[1]); !strings.Contains(pages[page-1], match[2]) || strings.HasPrefix(pages[page-1], "Node index") {
			t.Errorf("%s has no card on page %d", match[2], page)
		}
	}
	for _, match := range regexp.MustCompile(`<fontspec [^>]*size="(\d+)"`).FindAllStringSubmatch(poppler(t, pdf, "pdftohtml", "-xml", "-stdout", "-noroundcoord", "-zoom", "3", "PDF"), -1) {
		if size, _ := strconv.Atoi(match[1]); size < 19 {
			t.Errorf("there is text of %.1f points", float64(size)/3)
		}
	}
}
