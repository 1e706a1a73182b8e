package tools

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"corbel/engine/bundle"
	"corbel/engine/chunk"
	"corbel/engine/export"
	"corbel/engine/index"
	"corbel/engine/names"
	"corbel/engine/plan"
	"corbel/engine/workspace"
	"corbel/tools/webpage"
)

// ExportFormats lists what can be exported. The command and the tool both derive from it.
var ExportFormats = []ExportFormat{
	picture("mermaid", "mmd", "Write a Mermaid flowchart", export.Mermaid),
	picture("svg", "svg", "Draw an SVG image", export.SVG),
	picture("drawio", "drawio", "Write a draw.io file, with a page for each flow", export.DrawIO),
	picture("html", "html", "Write one standalone page, with every level and a node index", webpage.Write),
	picture("pdf", "pdf", "Write an A4 landscape PDF, with every level and a node index", export.PDF),
	{Name: "json", Extension: "json", Summary: "Write flows, nodes and rules as a bundle, which import reads", Flows: true, write: exportBundle},
	{Name: "chunks", Extension: "jsonl", Summary: "Write nodes, rules, docs and code in pieces for retrieval, as lines of JSON", write: exportChunks},
	{Name: "edges", Extension: "jsonl", Summary: "Write every edge between files as a line of JSON", CodeOnly: true, write: exportEdges},
}

// ExportFormat is one way to write out the graph.
type ExportFormat struct {
	// Summary is one line, for the command line's help.
	Name, Extension, Summary string
	// Flows is set if it takes a choice of flows, and Levels if it also takes a node and a depth.
	Flows, Levels bool
	// Binary is set if it is no text.
	Binary bool
	// CodeOnly is set if it has nothing of the plan.
	CodeOnly bool

	// write must pass all that it writes through the privacy gate.
	write func(context.Context, *call, export.Choice, io.Writer) error
}

// picture makes a format that draws the chosen levels.
func picture(name, extension, summary string, write func(context.Context, *index.Snapshot, export.Choice, io.Writer) error) ExportFormat {
	return ExportFormat{
		Name: name, Extension: extension, Summary: summary, Flows: true, Levels: true, Binary: name == "pdf",
		write: func(ctx context.Context, c *call, choice export.Choice, out io.Writer) error {
			return write(ctx, c.Snapshot, choice, out)
		},
	}
}

// Exporting asks for an export.
type Exporting struct {
	Format string `json:"format"`
	export.Choice
}

// Find returns the format that is asked for, if it takes what was chosen.
func (e Exporting) Find() (ExportFormat, error) {
	i := slices.IndexFunc(ExportFormats, func(f ExportFormat) bool { return f.Name == e.Format })
	if i < 0 {
		return ExportFormat{}, fmt.Errorf("format must be one of %s", strings.Join(exportNames(), ", "))
	}
	switch f := ExportFormats[i]; {
	case len(e.Flows) > 0 && !f.Flows:
		return f, fmt.Errorf("%s is of the whole repository, and takes no flows", f.Name)
	case (e.Node != "" || e.Depth != 0) && !f.Levels:
		return f, fmt.Errorf("%s takes no node and no depth", f.Name)
	default:
		return f, nil
	}
}

func exportNames() (names []string) {
	for _, f := range ExportFormats {
		names = append(names, f.Name)
	}
	return names
}

// Do writes the export, with no budget. After an error, out may hold a part of it.
func (e Exporting) Do(ctx context.Context, w *workspace.Workspace, request Request, out io.Writer) error {
	c, err := newCall(ctx, w, request)
	if err != nil {
		return err
	}
	if err := e.write(ctx, c, out); err != nil {
		return c.screenError(err)
	}
	return nil
}

func (e Exporting) write(ctx context.Context, c *call, out io.Writer) error {
	format, err := e.Find()
	if err != nil {
		return err
	}
	if err := plan.Of(c.Snapshot).Whole(); err != nil && !format.CodeOnly {
		return err
	}
	buffered := bufio.NewWriterSize(out, 64<<10)
	if err := format.write(ctx, c, e.Choice, buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

func exportChunks(ctx context.Context, c *call, _ export.Choice, out io.Writer) error {
	encoder := jsonTo(out)
	for piece, err := range chunk.All(c.Snapshot) {
		if err == nil {
			err = encoder.Encode(piece)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func exportBundle(_ context.Context, c *call, choice export.Choice, out io.Writer) error {
	flows := bundle.Flows(c.Snapshot)
	var chosen []string
	for _, flow := range choice.Flows {
		flow = names.ID("flow", flow)
		if flow != "all" && !slices.Contains(flows, flow) {
			return fmt.Errorf("no flow %q; the flows are %s", flow, strings.Join(flows, ", "))
		}
		chosen = append(chosen, flow)
	}
	if chosen != nil && !slices.Contains(chosen, "all") {
		flows = slices.DeleteFunc(flows, func(flow string) bool { return !slices.Contains(chosen, flow) })
	}
	return bundle.Of(c.Snapshot, flows...).Write(out)
}
