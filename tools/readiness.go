package tools

import (
	"context"
	"fmt"
	"slices"

	"corbel/engine/phrase"
	"corbel/engine/readiness"
)

// Readiness is what `corbel doctor` calls. It is not offered to agents.
var Readiness = Tool{Name: "readiness", ReadOnly: true, handler: handle(rateReadiness)}

// Rating is the answer of Readiness.
type Rating struct {
	// Ready counts the Areas that are.
	Ready int              `json:"ready"`
	Areas []readiness.Area `json:"areas"`
	Packs []packSize       `json:"packs"`
}

// packSize compares the text that `context` gives for a task with the files and tests that it lists.
type packSize struct {
	Task      string `json:"task"`
	Bytes     int    `json:"bytes"`
	Files     int    `json:"files"`
	FileBytes int    `json:"fileBytes"`
}

func rateReadiness(ctx context.Context, c *call, _ Where) (*Rating, error) {
	a := &Rating{Areas: readiness.Assess(ctx, c.Snapshot), Packs: []packSize{}}
	for _, area := range a.Areas {
		if area.Ready {
			a.Ready++
		}
	}
	asAgent := &call{c.Snapshot, c.workspace, Request{}} // the budget is on text
	for _, task := range readiness.Tasks(ctx, c.Snapshot) {
		packed, err := packContext(ctx, asAgent, contextInput{Task: task})
		if err != nil {
			return nil, err
		}
		size := packSize{Task: c.screen(task), Bytes: len(asAgent.renderText(packed))}
		for _, file := range slices.Concat(packed.Files[:packed.Shown.Files], packed.Tests[:packed.Shown.Tests]) {
			if source, err := c.Source(c.File(file.Path)); err == nil {
				size.Files, size.FileBytes = size.Files+1, size.FileBytes+len(source)
			}
		}
		if size.FileBytes > 0 {
			a.Packs = append(a.Packs, size)
		}
	}
	return a, nil
}

func (a *Rating) write(p *page) {
	p.line("readiness: %d of %d", a.Ready, len(a.Areas))
	for _, area := range a.Areas {
		if area.Ready {
			p.line("  ok    %-8s  %s", area.Name, area.Detail)
		} else {
			p.line("  gap   %-8s  %s\n%18sNext: %s.", area.Name, area.Detail, "", area.Next)
		}
	}
	var sum packSize
	for _, size := range a.Packs {
		sum.Bytes, sum.Files, sum.FileBytes = sum.Bytes+size.Bytes, sum.Files+size.Files, sum.FileBytes+size.FileBytes
	}
	if n := len(a.Packs); n > 0 {
		kilobytes := func(bytes int) string { return fmt.Sprintf("%.1f KB", float64(bytes)/float64(1000*n)) }
		p.line("        %-8s  a pack takes %s, %.1f%% of the %s in the %s that it lists (mean of %s)",
			"packs", kilobytes(sum.Bytes), 100*float64(sum.Bytes)/float64(sum.FileBytes), kilobytes(sum.FileBytes), phrase.Count((sum.Files+n/2)/n, "file"), phrase.Count(n, "task"))
	}
}

// Text gives the answer as a person reads it.
func (a *Rating) Text() string { return textOf(a) }
