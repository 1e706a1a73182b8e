package index

import "corbel/engine/lang"

// Gaps is what the index does not know. An answer of "nothing" holds only apart from these.
type Gaps struct {
	// Skipped files were not read at all.
	Skipped []lang.Problem
	// Partial files were read, but their symbols, imports or settings may be incomplete.
	Partial    []lang.Problem
	Unresolved []UnresolvedImport
	// Imports is the number of all imports, resolved or not.
	Imports int
}

// UnresolvedImport is an import that seems to be the project's own but leads nowhere.
type UnresolvedImport struct {
	Path   string `json:"path"`
	Line   int32  `json:"line"`
	Spec   string `json:"spec"`
	Reason string `json:"reason"`
}

// Gaps lists what the snapshot lacks.
func (s *Snapshot) Gaps() *Gaps { return gaps(s) }

var gaps = PerSnapshot(func(s *Snapshot) *Gaps {
	var g Gaps
	for id, file := range s.Files {
		if file.Skipped != "" {
			g.Skipped = append(g.Skipped, lang.Problem{Path: file.Path, Reason: file.Skipped})
		}
		if file.Facts.Gap != "" {
			g.Partial = append(g.Partial, lang.Problem{Path: file.Path, Reason: file.Facts.Gap})
		}
		for i, to := range s.resolved[id] {
			if to.Status != lang.Nowhere {
				g.Imports++
			}
			if to.Status == lang.Unresolved {
				imp := file.Facts.Imports[i]
				g.Unresolved = append(g.Unresolved, UnresolvedImport{file.Path, imp.Line, imp.Spec, to.Reason})
			}
		}
	}
	g.Partial = append(g.Partial, s.shape.problems...)
	return &g
})
