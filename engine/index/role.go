package index

import (
	"path"
	"strings"

	"corbel/engine/lazy"
	"corbel/engine/linguist"
)

// Role is the part that a file plays in its project.
type Role uint8

// The roles. A role affects ranking and the map, and never hides a file.
const (
	// Source is the project's own code, in any language.
	Source Role = iota
	// Test is code that tests, or that helps tests.
	Test
	// Fixture is input or expected output of tests.
	Fixture
	// Config is settings, manifests and other structured data.
	Config
	Doc
	Generated
	// Vendored is a copy of someone else's work.
	Vendored
	// Asset is anything else, such as a picture.
	Asset
)

var roleNames = [...]string{"source", "test", "fixture", "config", "doc", "generated", "vendored", "asset"}

func (r Role) String() string { return roleNames[r] }

// ServesTests reports whether the role is Test or Fixture.
func (r Role) ServesTests() bool { return r == Test || r == Fixture }

// MarshalText gives the role's name.
func (r Role) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// RoleOf returns the role that a file would have, as far as its path tells.
func RoleOf(name string) Role { return roleOf(name, linguist.Language(name, nil), false) }

func roleOf(name, language string, generated bool) Role {
	kind := linguist.KindOf(language)
	place := placeOf(path.Dir(name))
	switch base := path.Base(name); {
	case place.fixtures || (place.tests || place.samples && kind != linguist.Markup) && kind != linguist.Programming && !strings.HasPrefix(base, "README"):
		return Fixture
	case place.vendored || strings.Contains(base, ".min.") && linguist.IsVendored(base):
		return Vendored
	case generated:
		return Generated
	case kind == linguist.Programming && isTest(name, language, place):
		return Test
	case kind == linguist.Programming || kind == linguist.Markup && language != "MDX" && !linguist.IsDocumentation(name):
		return Source
	case kind == linguist.Data && language != "SVG":
		return Config
	case kind == linguist.Prose || kind == linguist.Markup || language == "" && path.Ext(base) == "" && linguist.IsDocumentation(base):
		return Doc
	}
	return Asset
}

func isTest(name, language string, place place) bool {
	if language == "Go" { // a folder called "test" deeper down is as likely to be a command
		return strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, "test/") || strings.HasPrefix(name, "tests/")
	}
	if place.tests {
		return true
	}
	if language == "Dockerfile" { // api.test.Dockerfile builds an image
		return false
	}
	base := path.Base(name)
	lower := strings.ToLower(base)
	return (strings.Contains(lower, "test") || strings.Contains(lower, "spec")) && (linguist.IsTest(base) || moreTests().MatchString(base))
}

// moreTests are conventions that Linguist lacks.
var moreTests = lazy.Regexp(`[._](test|spec|unittest)\.\w+$|\.e2e-spec\.|^(conftest|tests)\.py$|^tests\.rs$|[a-z]Tests?\.(java|kt|php|swift)$`)

// place is what a folder's name, and those above it, say of the files in it.
type place struct {
	tests, fixtures, vendored bool
	// samples is set in a folder called fixtures that is not among tests, whose code may be the product's.
	samples bool
}

func placeOf(dir string) (p place) {
	for i, name := range strings.Split(strings.ToLower(dir), "/") {
		switch name {
		case "testdata", "test-data", "test_data", "test-fixtures", "__fixtures__", "__snapshots__":
			p.fixtures = true
		case "fixtures", "roots":
			p.fixtures, p.samples = p.fixtures || p.tests, p.samples || name == "fixtures"
		case "test", "tests", "__tests__", "__mocks__", "e2e", "androidtest", "commontest", "jvmtest":
			// In src/main/java/org/example/test, the folder is a package of the product.
			p.tests = p.tests || !strings.Contains("/"+dir, "/src/main/")
		case "spec":
			p.tests = p.tests || i == 0
		// Linguist also takes folders such as cache, env and external for vendored, where they are often a project's own.
		case "vendor", "vendors", "node_modules", "bower_components", "third_party", "third-party", "thirdparty", "3rdparty", "deps", "dist", ".yarn":
			p.vendored = p.vendored || linguist.IsVendored(dir+"/")
		default:
			p.tests = p.tests || strings.HasSuffix(name, ".tests") || strings.HasSuffix(name, ".test")
		}
	}
	return p
}
