package export

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"corbel/engine/diagram"
	"corbel/engine/plan"
)

// color is #rrggbb for a light and for a dark theme. The zero value is no colour. They are those of the viewer.
type color struct{ light, dark string }

var (
	ground   = color{"#f6f6f4", "#15171b"}
	surface  = color{"#ffffff", "#1d2026"}
	hairline = color{"#e0e0dc", "#30353e"}
	ink      = color{"#1d2026", "#e8eaee"}
	muted    = color{"#5d636e", "#a0a7b4"}
	pencil   = color{"#8a909b", "#737b89"}
	accent   = color{"#3455d8", "#8ba4ff"}
	good     = color{"#15713c", "#62cf8c"}
	warning  = color{"#8f5600", "#efb552"}
	bad      = color{"#bf2a2a", "#ff8f88"}
)

var hues = map[string]string{
	"gray": "#858b96", "red": "#e05252", "orange": "#e5843a", "yellow": "#cfa21c", "green": "#3da566",
	"teal": "#25a3a3", "blue": "#4f7be8", "purple": "#9366dd", "pink": "#d9619f",
}

// groupHues are dealt out to the groups that name no colour.
var groupHues = []string{"blue", "teal", "purple", "orange", "green", "pink", "yellow"}

// hueOf returns a plan.Color as #rrggbb, or "" for none.
func hueOf(name string) string {
	if len(name) == len("#rgb") && name[0] == '#' {
		name = string([]byte{'#', name[1], name[1], name[2], name[2], name[3], name[3]})
	}
	if _, err := strconv.ParseUint(strings.TrimPrefix(name, "#"), 16, 24); err == nil && len(name) == len("#rrggbb") {
		return name
	}
	return hues[name]
}

func channels(hex string) (r, g, b int) {
	n, _ := strconv.ParseUint(hex[1:], 16, 24) // every colour here is well formed
	return int(n >> 16), int(n >> 8 & 0xff), int(n & 0xff)
}

// tinted mixes a share of a hue, which may be empty, into c.
func (c color) tinted(hue string, share float64) color {
	if hue == "" {
		return c
	}
	mix := func(base string) string {
		r, g, b := channels(base)
		hr, hg, hb := channels(hue)
		one := func(from, to int) int { return from + int(math.Round(share*float64(to-from))) }
		return fmt.Sprintf("#%02x%02x%02x", one(r, hr), one(g, hg), one(b, hb))
	}
	return color{mix(c.light), mix(c.dark)}
}

// look is how a shape is filled and outlined.
type look struct {
	fill, stroke color
	width        float64
	dashes       []float64
}

func (c *Card) look() look {
	l := look{fill: surface.tinted(c.hue, 0.12), stroke: color{"#b3b7be", "#555b66"}, width: 1}
	if c.hue != "" {
		l.stroke = surface.tinted(c.hue, 0.65)
	}
	if c.Place == diagram.Outside {
		l.fill = ground
	} else if c.Inner != nil {
		l.fill = color{"#fbfbfa", "#191c21"}.tinted(c.hue, 0.06)
	}
	if c.Stage == plan.PlanApproved {
		l.dashes = []float64{5, 3}
	}
	return l
}

func (f *frame) look() look {
	return look{fill: ground.tinted(f.hue, 0.08), stroke: ground.tinted(f.hue, 0.4), width: 1}
}

// states has those of edges, in the order of the legend.
var states = []struct {
	state   diagram.State
	meaning string
	look    look
}{
	{diagram.Observed, "in the code", look{stroke: pencil}},
	{diagram.Confirmed, "declared, and in the code", look{stroke: good}},
	{diagram.Undeclared, "missing from the plan", look{stroke: warning}},
	{diagram.Absent, "declared, and not in the code", look{stroke: warning, dashes: []float64{2, 4}}},
	{diagram.Inferred, "inferred", look{stroke: pencil, dashes: []float64{7, 5}}},
	{diagram.Violating, "breaks a rule", look{stroke: bad}},
}

func (r Relation) look() (l look) {
	for _, s := range states {
		if s.state == r.State {
			l = s.look
		}
	}
	l.width = min(3, 1.2+0.6*math.Log10(float64(r.Lines+1)))
	return l
}

// lettering is the colour of the edge's caption.
func (r Relation) lettering() color {
	if stroke := r.look().stroke; stroke != pencil {
		return stroke
	}
	return muted
}
