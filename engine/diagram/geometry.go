package diagram

import "math"

// Point is a place on the plane, in pixels at a zoom of 1.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Box is a rectangle, given by its top left corner.
type Box struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	W float64 `json:"w"`
	H float64 `json:"h"`
}

// Label is a line of text with the room that it has.
type Label struct {
	Text string `json:"text"`
	Box
}

func (b Box) overlaps(o Box) bool {
	return b.X < o.X+o.W && o.X < b.X+b.W && b.Y < o.Y+o.H && o.Y < b.Y+b.H
}

// Center returns the middle of the box.
func (b Box) Center() Point { return Point{b.X + b.W/2, b.Y + b.H/2} }

func centered(at Point, w, h float64) Box {
	return Box{math.Round(at.X - w/2), math.Round(at.Y - h/2), math.Round(w), math.Round(h)}
}

// Moved returns the box at a distance from where it is.
func (b Box) Moved(by Point) Box { return Box{b.X + by.X, b.Y + by.Y, b.W, b.H} }

// overflow is the factor by which a size exceeds the room. It is at most 1 for one that fits.
func overflow(size, room Point) float64 { return max(size.X/room.X, size.Y/room.Y) }
