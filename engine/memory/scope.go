package memory

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lazy"
	"corbel/engine/lens"
	"corbel/engine/lists"
	"corbel/engine/plan"
	"corbel/engine/target"
)

// MaxNames is the most names in a scope, and the most tests.
const MaxNames = 20

// scope is the keys of a Memory that say what it is about.
type scope struct {
	Flow  plan.Ref       `json:"flow,omitempty"`
	Nodes []plan.Ref     `json:"nodes,omitempty"`
	Paths []plan.Pattern `json:"paths,omitempty"`
	Cites []Cite         `json:"cites,omitempty"`
}

func (sc *scope) addCite(s *index.Snapshot, p plan.Pattern) {
	if !slices.ContainsFunc(sc.Cites, func(c Cite) bool { return c.Code == p }) {
		sc.Cites = append(sc.Cites, cite(s, p))
	}
}

// add takes one name of Edit.Scope, from a caller in dir.
func (sc *scope) add(s *index.Snapshot, name, dir string) error {
	if name == "" || name == "." || strings.EqualFold(name, "project") && !s.IsDir(name) {
		return nil
	}
	if id, ok := strings.CutPrefix(strings.ToLower(name), "flow:"); ok {
		switch {
		case id == plan.Structure:
			return nil
		case lens.Get(s, id) == nil:
			return fmt.Errorf("no flow %q; the flows are %s", id, strings.Join(append([]string{plan.Structure}, lens.IDs(s)...), ", "))
		case sc.Flow != "" && sc.Flow != plan.Ref(id):
			return errors.New("a memory has one flow; name the nodes of the others")
		}
		sc.Flow = plan.Ref(id)
		return nil
	}
	var p plan.Pattern
	if _, _, isPlace := strings.Cut(name, ":"); !isPlace && strings.ContainsAny(name, "*?{") && s.File(name) == nil {
		if err := p.UnmarshalText([]byte(name)); err != nil {
			return err
		} else if p.Files(s) == nil {
			return fmt.Errorf("%s names no file", name)
		}
		sc.Paths = lists.AppendNew(sc.Paths, p)
		return nil
	}
	t, err := target.Find(s, name, dir)
	if err != nil {
		return err
	}
	switch t.Kind {
	case target.Node:
		if t.Node.ID != graph.RootID {
			sc.Nodes = lists.AppendNew(sc.Nodes, plan.Ref(t.Node.ID))
		}
	case target.Lens:
		sc.Nodes = lists.AppendNew(sc.Nodes, plan.Ref(t.Lens.ID))
	case target.Folder:
		if t.Dir != "." {
			sc.Paths = lists.AppendNew(sc.Paths, plan.Pattern(t.Dir+"/"))
		}
	default:
		if p = placeOf(s, t); s.Files[t.File].Skipped == index.SkippedWithheld { // its content is not known, and a hash of it must not be
			sc.Paths = lists.AppendNew(sc.Paths, p)
		} else {
			sc.addCite(s, p)
		}
	}
	return nil
}

// placeOf names a file or a symbol. Lines move, so they stand for the symbol around them.
func placeOf(s *index.Snapshot, t target.Target) plan.Pattern {
	if t.Kind == target.Lines {
		facts := s.Files[t.File].Facts
		id := target.SymbolAt(facts, t.First)
		if t.Kind = target.File; id != 0 && facts.Symbol(id).EndLine >= t.Last {
			t.Kind, t.Symbols = target.Symbol, []lang.SymbolID{id}
		}
	}
	return plan.Pattern(t.Name(s))
}

var (
	codeFence = lazy.Regexp("(?ms)^ *```.*?^ *```")
	mention   = lazy.Regexp(`[\pL\pN_./@-]*[\pL\pN_/]`)
	// compound is a name that is no word of English: it has a capital, a dot or an underscore inside.
	compound = lazy.Regexp(`[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|\w[._]\w`)
)

// maxMentions is the most that a scope takes from a text.
const maxMentions = 8

// mentioned returns the scope that a text gives itself: the files, folders and symbols that it names beyond doubt.
func mentioned(s *index.Snapshot, text string) (sc scope) {
	text = codeFence().ReplaceAllString(text, "")
	for _, at := range mention().FindAllStringIndex(text, -1) {
		name := text[at[0]:at[1]]
		for strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") { // a link from a folder of notes
			_, name, _ = strings.Cut(name, "/")
		}
		isCode := strings.HasSuffix(text[:at[0]], "`") && strings.ToLower(name) != name || strings.HasPrefix(text[at[1]:], "()")
		var places []plan.Pattern
		switch dir := strings.TrimSuffix(name, "/"); {
		case len(sc.Paths)+len(sc.Cites) == maxMentions:
			return sc.narrowed()
		case !isCode && !strings.ContainsAny(name, "./") && !compound().MatchString(name):
		case s.File(name) != nil:
			places = []plan.Pattern{plan.Pattern(name)}
		case strings.Contains(name, "/"):
			if dir != "" && dir != "." && s.IsDir(dir) {
				sc.Paths = lists.AppendNew(sc.Paths, plan.Pattern(dir+"/"))
			}
		default:
			places = slices.Concat(namesIn(s)[name], namesIn(s)["/"+name])
		}
		if len(places) != 1 {
			continue
		}
		// A bare config.yml is as likely to be the user's as the one that the project happens to have.
		if f := s.File(places[0].Path()); f != nil && f.Skipped == "" && f.Role != index.Doc && (f.Path == name || f.Parsed()) {
			sc.addCite(s, places[0])
		}
	}
	return sc.narrowed()
}

// narrowed drops a file beside a symbol of it. The text only says where that is, and the file would be stale at every change.
func (sc *scope) narrowed() scope {
	all := slices.Clone(sc.Cites)
	sc.Cites = slices.DeleteFunc(sc.Cites, func(file Cite) bool {
		return slices.ContainsFunc(all, func(c Cite) bool { return c.Code.Symbol() != "" && c.Code.Path() == string(file.Code) })
	})
	return *sc
}
