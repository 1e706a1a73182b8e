package export

import "corbel/engine/diagram"

// path is an outline or a line, as SVG gives one.
type path []step

// step has the letter M, L, C or Z of SVG, and its points.
type step struct {
	letter byte
	points []point
}

// then adds a step, whose numbers are pairs of x and y.
func (p path) then(letter byte, numbers ...float64) path {
	s := step{letter: letter}
	for i := 0; i < len(numbers); i += 2 {
		s.points = append(s.points, point{X: numbers[i], Y: numbers[i+1]})
	}
	return append(p, s)
}

// turn adds a quarter of an ellipse that ends at x, y. It starts out horizontal, or else vertical.
func (p path) turn(horizontal bool, x, y float64) path {
	const kappa = 0.5523
	last := p[len(p)-1].points
	from := last[len(last)-1]
	dx, dy := (x-from.X)*kappa, (y-from.Y)*kappa
	if horizontal {
		return p.then('C', from.X+dx, from.Y, x, y-dy, x, y)
	}
	return p.then('C', from.X, from.Y+dy, x-dx, y, x, y)
}

func (p path) moved(x, y float64) path {
	for _, s := range p {
		for i := range s.points {
			s.points[i].X += x
			s.points[i].Y += y
		}
	}
	return p
}

func polygon(numbers ...float64) path {
	p := path{}.then('M', numbers[:2]...)
	for i := 2; i < len(numbers); i += 2 {
		p = p.then('L', numbers[i:i+2]...)
	}
	return p.then('Z')
}

// rounded is a box whose corners have two radii.
func rounded(b box, rx, ry float64) path {
	return path{}.then('M', rx, 0).then('L', b.W-rx, 0).turn(true, b.W, ry).then('L', b.W, b.H-ry).turn(false, b.W-rx, b.H).
		then('L', rx, b.H).turn(true, 0, b.H-ry).then('L', 0, ry).turn(false, rx, 0).then('Z').moved(b.X, b.Y)
}

func spline(points []point) path {
	p := path{{'M', points[:1]}}
	for i := 1; i+3 <= len(points); i += 3 {
		p = append(p, step{'C', points[i : i+3]})
	}
	return p
}

// shape is how a card is drawn in each format.
type shape struct {
	outline func(w, h float64) path
	// inset is the share of the width, on each side, that has no room for text. Such a card's text is centred.
	inset float64
	// top and bottom are in pixels.
	top, bottom float64
	// mermaid has the brackets around a label, and drawio a style.
	mermaid [2]string
	drawio  string
}

func shapeOf(c *Card) shape {
	if s, ok := shapes[c.Shape]; ok && c.Place == diagram.Inside {
		return s
	}
	return shapes["rounded"]
}

var shapes = map[string]shape{
	"rounded": {
		outline: func(w, h float64) path { return rounded(box{W: w, H: h}, 8, 8) },
		mermaid: [2]string{"(", ")"}, drawio: "rounded=1;absoluteArcSize=1;arcSize=16;",
	},
	"rectangle": {
		outline: func(w, h float64) path { return polygon(0, 0, w, 0, w, h, 0, h) },
		mermaid: [2]string{"[", "]"}, drawio: "rounded=0;",
	},
	"capsule": {
		outline: func(w, h float64) path { return rounded(box{W: w, H: h}, min(w, h)/2, min(w, h)/2) },
		inset:   0.06, mermaid: [2]string{"([", "])"}, drawio: "rounded=1;arcSize=50;",
	},
	"document": {
		outline: func(w, h float64) path {
			return path{}.then('M', 0, 0).then('L', w, 0).then('L', w, h-8).then('C', 0.65*w, h-24, 0.35*w, h+8, 0, h-6).then('Z')
		},
		bottom: 10, mermaid: [2]string{"[[", "]]"}, drawio: "shape=document;boundedLbl=1;size=0.2;",
	},
	"database": {
		outline: func(w, h float64) path {
			return rounded(box{W: w, H: h}, w/2, 10).then('M', w, 10).turn(false, w/2, 20).turn(true, 0, 10)
		},
		top: 14, mermaid: [2]string{"[(", ")]"}, drawio: "shape=cylinder3;boundedLbl=1;size=10;",
	},
	"note": {
		outline: func(w, h float64) path {
			return polygon(0, 0, w-14, 0, w, 14, w, h, 0, h).then('M', w-14, 0).then('L', w, 14).then('L', w-14, 14).then('Z')
		},
		mermaid: [2]string{">", "]"}, drawio: "shape=note;size=14;",
	},
	"ellipse": {
		outline: func(w, h float64) path { return rounded(box{W: w, H: h}, w/2, h/2) },
		inset:   0.11, mermaid: [2]string{"((", "))"}, drawio: "ellipse;",
	},
	"diamond": {
		outline: func(w, h float64) path { return polygon(w/2, 0, w, h/2, w/2, h, 0, h/2) },
		inset:   0.2, mermaid: [2]string{"{", "}"}, drawio: "rhombus;",
	},
	"hexagon": {
		outline: func(w, h float64) path { return polygon(20, 0, w-20, 0, w, h/2, w-20, h, 20, h, 0, h/2) },
		inset:   0.06, mermaid: [2]string{"{{", "}}"}, drawio: "shape=hexagon;perimeter=hexagonPerimeter2;fixedSize=1;size=20;",
	},
	"parallelogram": {
		outline: func(w, h float64) path { return polygon(20, 0, w, 0, w-20, h, 0, h) },
		inset:   0.06, mermaid: [2]string{"[/", "/]"}, drawio: "shape=parallelogram;perimeter=parallelogramPerimeter;fixedSize=1;size=20;",
	},
	"cloud": {
		outline: func(w, h float64) path {
			return path{}.then('M', 0.17*w, h).then('C', -0.04*w, h, -0.05*w, 0.45*h, 0.1*w, 0.38*h).then('C', 0.06*w, 0.1*h, 0.25*w, 0.02*h, 0.35*w, 0.13*h).
				then('C', 0.45*w, -0.06*h, 0.66*w, -0.03*h, 0.72*w, 0.15*h).then('C', 0.85*w, 0.08*h, 0.94*w, 0.22*h, 0.91*w, 0.4*h).
				then('C', 1.05*w, 0.5*h, 1.03*w, h, 0.83*w, h).then('Z')
		},
		inset: 0.11, top: 12, mermaid: [2]string{"([", "])"}, drawio: "ellipse;shape=cloud;",
	},
	"actor": {
		outline: func(w, h float64) path {
			return append(rounded(box{Y: 24, W: w, H: h - 24}, 16, 16), rounded(box{X: w/2 - 12, W: 24, H: 24}, 12, 12)...)
		},
		inset: 0.01, top: 24, mermaid: [2]string{"((", "))"}, drawio: "shape=actor;verticalAlign=bottom;",
	},
}
