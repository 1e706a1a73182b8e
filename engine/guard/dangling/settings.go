package dangling

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"corbel/engine/change"
	"corbel/engine/index"
	"corbel/engine/lazy"
)

var (
	environmentRead = lazy.Regexp(`(?:(?:[gG]etenv|LookupEnv|GetEnvironmentVariable|env::var(?:_os)?|environ\.get|ENV\.fetch|\benv\.get|\benv)\(|(?:environ|\bENV|\.env)\[)\s*["']([A-Z][A-Z0-9_]+)["']|\b(?:process|meta)\.env\.([A-Z][A-Z0-9_]+)`)
	keyRead         = lazy.Regexp(`(?i:\b(?:\w*config\w*|settings|cfg|conf|viper))(?:\.[gG]et\w*(?:<\w+>)?\(|\[|\()\s*["']([A-Za-z][\w.:-]+)["']|@Value\("\$\{([\w.-]+)|\bsettings\.([A-Z][A-Z0-9_]+)\b`)
	// wellKnown matches the variables that systems, shells and CI services set.
	wellKnown = lazy.Regexp(`^(?:HOME|PATH|USER|USERNAME|USERPROFILE|SHELL|TERM|COLORTERM|LANG|TZ|PWD|TMP|TEMP|TMPDIR|CI|PORT|HOST|HOSTNAME|DEBUG|EDITOR|VISUAL|PAGER|BROWSER|DISPLAY|NO_COLOR|FORCE_COLOR|COLUMNS|MODE|DEV|PROD|SSR|BASE_URL|(?:LOCAL)?APPDATA|(?:HTTPS?|NO)_PROXY|VIRTUAL_ENV|GO[A-Z]+|PYTHON[A-Z]+|(?:XDG|LC|GITHUB|RUNNER|NODE|GIT|SSH|CARGO|AWS)_\w+)$`)
	constant  = lazy.Regexp(`\b[A-Z][A-Z0-9]*_[A-Z0-9_]+\b`)
	anyKey    = lazy.Regexp(`[A-Za-z][\w-]{2,}`)
)

// settings returns the environment variables and configuration keys that a file's new lines read by name, and that nothing else names.
func (s *scene) settings(f *change.File) (found []Reference) {
	if f.New == nil || !f.New.Parsed() || f.New.Role != index.Source {
		return nil
	}
	var all []*candidate
	reads := map[string]int{}
	_, lines := f.Text()
	for _, added := range f.Ranges() {
		for line := added[0]; line <= added[1]; line++ {
			add := func(kind Kind, read *regexp.Regexp) {
				for _, m := range read.FindAllStringSubmatch(lines[line-1], -1) {
					name := strings.Join(m[1:], "")
					if reads[name]++; reads[name] == 1 && !wellKnown().MatchString(name) {
						all = append(all, &candidate{Reference: Reference{Kind: kind, Name: name, Path: f.Path(), Line: line}, file: f.New})
					}
				}
			}
			if text := strings.ToLower(lines[line-1]); !isComment(text) && slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(text, hint) }) {
				add(Variable, environmentRead())
				add(Key, keyRead())
			}
		}
	}
	for _, c := range all {
		if !s.base.mentioned(lastName(c.Name), anyFile) && s.weighSetting(c, reads[c.Name]) {
			found = append(found, c.Reference)
		}
	}
	return found
}

// hints spare most lines the patterns.
var hints = []string{"env", "conf", "settings", "cfg", "viper", "@value"}

// maxSettingsFile is the most lines of a file that is searched for near names.
const maxSettingsFile = 2000

// weighSetting tells of a setting that is named only where it is read.
func (s *scene) weighSetting(c *candidate, reads int) bool {
	name := lastName(c.Name)
	for range occurrences(s.head.text(c.file), name) {
		reads--
	}
	if reads < 0 || s.head.mentioned(name, func(f *index.File) bool { return f != c.file }) {
		return false
	}
	words := map[Kind]func(string, int) []string{Variable: constant().FindAllString, Key: anyKey().FindAllString}[c.Kind]
	c.nearest(name, func(yield func(string) bool) {
		for _, f := range s.head.Files {
			base := strings.ToLower(path.Base(f.Path))
			holds := f.Role == index.Config || slices.ContainsFunc([]string{"env", "config", "settings", "readme", "dockerfile"}, func(hint string) bool { return strings.Contains(base, hint) })
			if f != c.file && (!holds || f.Role == index.Fixture || f.Lines > maxSettingsFile) {
				continue
			}
			for _, word := range words(s.head.text(f), -1) {
				if !yield(word) {
					return
				}
			}
		}
	})
	return true
}
