package rule

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"corbel/engine/index"
	"corbel/engine/lazy"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/slash"
	"corbel/engine/wildcard"
)

// styles judge a file's name up to its first dot. Their keys are in lower case, with no separators.
var styles = sync.OnceValue(func() map[string]*regexp.Regexp {
	return map[string]*regexp.Regexp{
		"kebabcase":  regexp.MustCompile(`^[\p{Ll}\p{Lo}\pM\pN]+(-[\p{Ll}\p{Lo}\pM\pN]+)*$`),
		"snakecase":  regexp.MustCompile(`^[\p{Ll}\p{Lo}\pM\pN_]+$`),
		"camelcase":  regexp.MustCompile(`^\p{Ll}[\pL\pM\pN]*$`),
		"pascalcase": regexp.MustCompile(`^\p{Lu}[\pL\pM\pN]*$`),
	}
})

var styleSeparators = strings.NewReplacer("-", "", "_", "", " ", "")

func styleNamed(name string) *regexp.Regexp {
	return styles()[styleSeparators.Replace(strings.ToLower(name))]
}

func validName(name string) error {
	switch {
	case styleNamed(name) != nil:
		return nil
	case strings.Contains(name, "/"):
		return fmt.Errorf("%q has a /, and names are those of files alone; for folders use file-location", name)
	case strings.HasSuffix(strings.ToLower(name), "case") && !strings.ContainsAny(name, "*?{."):
		return fmt.Errorf("no style %q; choose from kebab-case, snake_case, camelCase, PascalCase", name)
	case wildcard.Check(name) != nil:
		return wildcard.Check(name)
	case !doublestar.ValidatePattern(name):
		return fmt.Errorf("%q is not a valid glob", name)
	}
	return nil
}

func fileNaming(j *judge) {
	for _, file := range j.each() {
		base := path.Base(file.Path)
		bare, _, _ := strings.Cut(strings.TrimLeft(base, "."), ".")
		if !slices.ContainsFunc(j.Rule.Names, func(name string) bool {
			if style := styleNamed(name); style != nil {
				return style.MatchString(bare)
			}
			return wildcard.Match(name, base)
		}) {
			j.report(file.Path, "", file.Path, 1, "its name is not %s", strings.Join(j.Rule.Names, " or "))
		}
	}
}

func fileLocation(j *judge) {
	home := j.set(j.Rule.To...)
	for id, file := range j.each() {
		if !home[id] {
			j.report(file.Path, "", file.Path, 1, "belongs in %s", phrase.List(j.Rule.To))
		}
	}
}

// companionOf fills a template in for a file, and gives a path or a glob from the root.
func companionOf(template, file string) string {
	dir, ext := path.Dir(file), path.Ext(file)
	filled := strings.NewReplacer("{name}", slash.Stem(file), "{ext}", strings.TrimPrefix(ext, "."), "{dir}", dir).Replace(template)
	if strings.HasPrefix(template, "/") || strings.HasPrefix(template, "{dir}") {
		dir = "."
	}
	return path.Join(dir, filled)
}

var placeholder = lazy.Regexp(`\{[^,{}]*\}`)

func validCompanion(template string) error {
	sample := companionOf(template, "a/b/c/d/e/f/g/h.x")
	if unknown := placeholder().FindString(sample); unknown != "" {
		return fmt.Errorf("no placeholder %s; choose from {name}, {ext}, {dir}", unknown)
	}
	return new(plan.Pattern).UnmarshalText([]byte(sample))
}

func requiredCompanion(j *judge) {
	accompanied, isCompanion := make(fileSet, len(j.Files)), make(fileSet, len(j.Files))
	for id, file := range j.Files {
		for _, template := range j.Rule.Companions {
			if j.from[id] {
				for _, other := range j.companions(template, file) {
					accompanied[id], isCompanion[other] = true, true
				}
			}
		}
	}
	for id, file := range j.each() {
		if !accompanied[id] && !isCompanion[id] {
			var wanted []string
			for _, template := range j.Rule.Companions {
				wanted = append(wanted, companionOf(template, file.Path))
			}
			j.report(file.Path, "", file.Path, 1, "needs %s", strings.Join(wanted, " or "))
		}
	}
}

func (s scene) companions(template string, file *index.File) (ids []index.ID) {
	wanted := plan.Pattern("/" + companionOf(template, file.Path))
	base, glob := wanted.Base()
	if id, ok := s.ID(wanted.Path()); ok {
		return []index.ID{id}
	} else if glob == "" {
		return nil
	}
	name := ""
	if strings.Contains(template, "{name}") { // it is far quicker to look for than a glob is to match
		name = slash.Stem(file.Path)
	}
	for id, other := range s.Under(base) {
		if other != file && strings.Contains(other.Path, name) && wanted.Match(other.Path) {
			ids = append(ids, id)
		}
	}
	return ids
}
