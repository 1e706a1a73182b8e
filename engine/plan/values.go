package plan

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"corbel/engine/index"
	"corbel/engine/lazy"
	"corbel/engine/slash"
	"corbel/engine/wildcard"
)

// Ref is the id of another record, or of a derived node.
type Ref string

// UnmarshalText takes an id in any letter case.
func (r *Ref) UnmarshalText(text []byte) error {
	*r = Ref(strings.TrimPrefix(strings.ToLower(string(text)), "node:"))
	return nil
}

var validID = lazy.Regexp(`^[a-z0-9_][a-z0-9_.-]{0,119}$`)

// CheckID says why an id cannot be given to a new record.
func CheckID(id string) error {
	if !validID().MatchString(id) || id == "readme" {
		return fmt.Errorf("%q cannot be an id; use up to 120 of a-z, 0-9, _, . and -, such as billing-api", id)
	}
	return nil
}

// Color is one of Colors, or #rrggbb.
type Color string

// Colors lists the named colours.
var Colors = []string{"gray", "red", "orange", "yellow", "green", "teal", "blue", "purple", "pink"}

var hexColor = lazy.Regexp(`^#([0-9a-f]{3}){1,2}$`)

// UnmarshalText takes a colour in any letter case.
func (c *Color) UnmarshalText(text []byte) error {
	name := strings.Replace(strings.ToLower(string(text)), "grey", "gray", 1)
	if !slices.Contains(Colors, name) && !hexColor().MatchString(name) {
		return fmt.Errorf(`%q is not one of %s, or "#rrggbb" in quotes`, text, strings.Join(Colors, ", "))
	}
	*c = Color(name)
	return nil
}

// Pattern names files from the root of the checkout: a file, a folder, or a glob
// with *, **, ? and {a,b}. A glob with no "/" matches a name at any depth, and
// one that ends with "/" matches folders. Brackets stand for themselves, as in
// app/[id]. After a ":" may follow a symbol or a line.
type Pattern string

var commaList = lazy.Regexp(`^[^{]*, `)

// UnmarshalText refuses what could not match as its writer meant.
func (p *Pattern) UnmarshalText(text []byte) error {
	*p = Pattern(norm.NFC.String(string(text)))
	switch name := p.Path(); {
	case wildcard.Check(name) != nil:
		return wildcard.Check(name)
	case strings.Contains(name, `\`):
		return fmt.Errorf("%q has a backslash; separate folders with /", text)
	case strings.HasPrefix(name, "!"):
		return fmt.Errorf("%q is negated, which is not supported", text)
	case slices.Contains(strings.Split(name, "/"), ".."):
		return fmt.Errorf("%q has ..; give the path from the root of the checkout", text)
	case commaList().MatchString(name):
		return fmt.Errorf("%q looks like a list; put it in brackets", text)
	case !doublestar.ValidatePattern(brackets.Replace(name)):
		return errors.New(string(text) + " has a { without its }")
	}
	return nil
}

var brackets = strings.NewReplacer("[", `\[`, "]", `\]`)

// Path returns the pattern without its symbol, and without a leading "./" or "/".
func (p Pattern) Path() string {
	name, _, _ := strings.Cut(string(p), ":")
	return strings.TrimLeft(strings.TrimPrefix(name, "./"), "/")
}

// Symbol returns what follows the path, or "".
func (p Pattern) Symbol() string {
	_, symbol, _ := strings.Cut(string(p), ":")
	return symbol
}

// Base returns the file or folder that all matches lie at or under, and the glob, if any, that they must match.
func (p Pattern) Base() (base, glob string) {
	name := strings.TrimSuffix(p.Path(), "/**")
	wild := strings.IndexAny(name, "*?{")
	if wild < 0 {
		return path.Clean(name), ""
	}
	glob = brackets.Replace(p.Path())
	if anchored := strings.HasPrefix(string(p), "/") || strings.HasPrefix(string(p), "./"); !anchored && !strings.Contains(strings.TrimSuffix(glob, "/"), "/") {
		glob = "**/" + glob
	}
	if strings.HasSuffix(glob, "/") {
		glob += "**/*"
	}
	return path.Dir(name[:wild+1]), glob
}

// Match reports whether the pattern names a file, which need not exist.
func (p Pattern) Match(file string) bool {
	base, glob := p.Base()
	if file = norm.NFC.String(file); glob != "" {
		return file == p.Path() || wildcard.Match(glob, file)
	}
	return slash.Within(file, base)
}

// Match reports whether any of patterns names a file.
func Match(patterns []Pattern, file string) bool {
	return slices.ContainsFunc(patterns, func(p Pattern) bool { return p.Match(file) })
}

// Files returns, in order, the files of a snapshot that the pattern names.
func (p Pattern) Files(s *index.Snapshot) (ids []index.ID) {
	base, glob := p.Base()
	if id, ok := s.ID(p.Path()); ok {
		return []index.ID{id}
	}
	if !s.IsDir(base) && !norm.NFD.IsNormalString(base) { // the disk may keep accents apart from their letters
		base, glob = ".", "*"
	}
	for id, file := range s.Under(base) {
		if glob == "" || p.Match(file.Path) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Files returns, in order, the files that any of patterns names.
func Files(s *index.Snapshot, patterns ...Pattern) (ids []index.ID) {
	for _, p := range patterns {
		ids = append(ids, p.Files(s)...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
