// Package rule judges the code and the plan by the policies in .corbel/rules.
//
// Only imports that are resolved for certain count, so a guess never fails a rule.
// A rule that cannot be judged is a Problem, and never a pass.
package rule

import "slices"

// check is one kind of policy.
type check struct {
	name string
	// needs and takes are its keys besides commonKeys.
	needs, takes []string
	// reads says what it looks at, and so what it is blind without.
	reads input
	// forbids is set if a wider `to` makes it stricter.
	forbids bool
	run     func(*judge)
}

type input uint8

const (
	onImports input = iota
	onFiles
	onNodes
)

// commonKeys go with every check.
var commonKeys = []string{"check", "from", "except", "severity", "enforcement"}

// checks has a line for each value of plan.Rule's Check.
var checks = []check{
	{name: "forbidden-dependency", needs: []string{"to"}, takes: []string{"allow", "transitive", "exempt"}, forbids: true, run: forbiddenDependency},
	{name: "allowed-dependency", takes: []string{"to", "exempt"}, run: allowedDependency},
	{name: "required-dependency", needs: []string{"to"}, takes: []string{"per", "exempt"}, run: requiredDependency},
	{name: "layers", needs: []string{"layers"}, takes: []string{"exempt"}, run: layers},
	{name: "no-cycles", takes: []string{"per", "exempt"}, run: noCycles},
	{name: "forbidden-import", needs: []string{"imports"}, takes: []string{"exempt"}, run: forbiddenImport},
	{name: "only-declared-edges", takes: []string{"exempt"}, run: onlyDeclaredEdges},
	{name: "file-naming", needs: []string{"names"}, takes: []string{"exempt"}, reads: onFiles, run: fileNaming},
	{name: "file-location", needs: []string{"to"}, takes: []string{"exempt"}, reads: onFiles, run: fileLocation},
	{name: "required-companion", needs: []string{"companions"}, takes: []string{"exempt"}, reads: onFiles, run: requiredCompanion},
	{name: "required-metadata", needs: []string{"fields"}, reads: onNodes, run: requiredMetadata},
	{name: "required-relation", needs: []string{"to"}, takes: []string{"label"}, reads: onNodes, run: requiredRelation},
	{name: "forbidden-relation", needs: []string{"to"}, takes: []string{"label"}, reads: onNodes, forbids: true, run: forbiddenRelation},
	{name: "no-orphans", reads: onNodes, run: noOrphans},
}

func checkNamed(name string) *check {
	if i := slices.IndexFunc(checks, func(c check) bool { return c.name == name }); i >= 0 {
		return &checks[i]
	}
	return nil
}
