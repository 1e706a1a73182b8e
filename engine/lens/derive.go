package lens

import (
	"fmt"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lazy"
	"corbel/engine/lists"
	"corbel/engine/plan"
)

// maxNamed is the most names that a derived node's purpose lists.
const maxNamed = 8

// The confidence in what may well be otherwise, such as a request that fits two routes, and in what is likely though no line shows it.
const guessed, presumed = 0.5, 0.8

// deriver makes a lens from the repository alone.
type deriver struct {
	id, name, about string
	// applies says, at little cost, whether derive would find anything.
	applies func(*index.Snapshot) bool
	derive  func(*Flow)
}

var derivers = []deriver{
	{"context", "System context", "Who uses the system, and what it relies on outside itself.", hasPrograms, deriveContext},
	{"runtime", "Runtime", "The programs, what they call while they run, and the containers that run them.", hasPrograms, deriveRuntime},
	{"data", "Data", "The data stores, the code that reaches them, and where their tables are defined.", hasData, deriveData},
	{"infrastructure", "Infrastructure", "The containers, and the files that build, host and provision the system.", hasInfrastructure, deriveInfrastructure},
	{"dependencies", "Dependency health", "What each project asks for, judged from the repository alone: nothing here knows of newer releases or advisories.", hasDependencies, deriveDependencies},
}

func deriverOf(id string) *deriver {
	if i := slices.IndexFunc(derivers, func(d deriver) bool { return d.id == id }); i >= 0 {
		return &derivers[i]
	}
	return nil
}

// CanDerive reports whether an id is that of a derived lens, with or without evidence for it here.
func CanDerive(id string) bool { return deriverOf(id) != nil }

// Name returns the name of a lens without making it.
func Name(s *index.Snapshot, id string) string {
	if record := plan.Of(s).Flows.Get(id); record != nil && record.Title != "" {
		return record.Title
	}
	if d := deriverOf(id); d != nil {
		return d.name
	}
	return id
}

// separator follows the lens's id in that of a derived node. A dot would clash with the structure's data.models.
const separator = "--"

var unfit = lazy.Regexp(`[^a-z0-9_.]+`)

// add puts a derived node in the flow, with an id made from key.
func (f *Flow) add(key string, n Node) *Node {
	slug := strings.Trim(unfit().ReplaceAllString(strings.ToLower(key), "-"), "-.")
	slug = f.ID + separator + slug[max(0, len(slug)-80):]
	n.ID, n.Flow = slug, f
	for i := 2; f.byID[n.ID] != nil; i++ {
		n.ID = fmt.Sprintf("%s-%d", slug, i)
	}
	if n.Group != "" && !slices.ContainsFunc(f.Groups, func(g plan.Group) bool { return g.ID == n.Group }) {
		f.Groups = append(f.Groups, plan.Group{ID: n.Group, Name: strings.ToUpper(n.Group[:1]) + strings.ReplaceAll(n.Group[1:], "-", " ")})
	}
	f.byID[n.ID], f.Nodes = &n, append(f.Nodes, &n)
	return &n
}

// join adds a derived edge, or adds to the one that is there. A confidence of 0 says that the evidence proves it.
func (f *Flow) join(from, to *Node, label string, confidence float64, evidence ...Evidence) {
	e := &Edge{From: from.ID, To: to.ID, Label: label, State: Inferred, Confidence: confidence}
	if i := slices.IndexFunc(f.found, e.joinsSame); i >= 0 {
		e = f.found[i]
	} else {
		f.found = append(f.found, e)
	}
	if confidence == 0 {
		e.State, e.Confidence = Observed, 0
	}
	e.Evidence = lists.Distinct(append(e.Evidence, evidence...))
}
