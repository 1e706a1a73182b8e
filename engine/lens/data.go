package lens

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/index/terms"
	"corbel/engine/inventory"
	"corbel/engine/inventory/manifest"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/slash"
)

// What defines a table: a model in code, or a statement in a schema or a migration. Each has the table's name for a group.
const (
	pythonModel = `(?m)^class (\w+)\([^)]*(?:table\s*=\s*True|\bmodels\.Model\b|\bdb\.Model\b)|^[ \t]+__tablename__[^=\n]*=\s*["'](\w+)`
	entity      = `(?m)^[ \t]*@Entity\b(?s:.{0,400}?)\bclass (\w+)|\b(?:pg|mysql|sqlite)Table\(\s*["'](\w+)|\bmongoose\.model(?:<[^>\n]*>)?\(\s*["'](\w+)`
	gormModel   = `(?m)^type (\w+) struct \{\s+gorm\.Model\b`
	prismaModel = `(?m)^model (\w+)\s*\{`
	activeModel = `(?m)^class ([\w:]+) (?:< ApplicationRecord|extends Model)\b`
	createTable = `(?im)^[ \t]*create\s+table\s+(?:if\s+not\s+exists\s+)?(?:["\x60]?\w+["\x60]?\.)?["\x60\[]?(\w+)|\bcreate_table\b[\s(]*[:"'](\w+)|\bCreateModel\(\s*name=["'](\w+)|\bSchema::create\(\s*["'](\w+)`
)

var models = map[string]string{
	".py": pythonModel, ".ts": entity, ".js": entity, ".java": entity, ".kt": entity, ".go": gormModel, ".prisma": prismaModel, ".rb": activeModel, ".php": activeModel,
}

// modelWords are those of which a file with a model has one, so that few files are read.
var modelWords = []terms.Term{terms.Of("table"), terms.Of("tablename"), terms.Of("model"), terms.Of("entity"), terms.Of("record")}

// schemas lists the files of SQL and of migrations.
var schemas = index.PerShape(func(s *index.Snapshot) (files []index.ID) {
	for id, f := range s.Files {
		if isOwn(f) && (strings.HasSuffix(f.Path, ".sql") || f.Parsed() && migrationsOf(f.Path) != "") {
			files = append(files, index.ID(id))
		}
	}
	return files
})

// migrationsOf returns the folder of migrations that a file is in, or "".
func migrationsOf(file string) string {
	for _, name := range []string{"/migrations/", "/migration/", "/alembic/", "/db/migrate/"} {
		if i := strings.Index("/"+file, name); i >= 0 {
			return file[:i+len(name)-2]
		}
	}
	return ""
}

func hasData(s *index.Snapshot) bool {
	for _, p := range inventory.Projects(s) {
		if slices.ContainsFunc(p.Requirements(s), func(r inventory.Requirement) bool {
			_, kind := inventory.Shown(r.Name)
			return (kind == inventory.Store || kind == inventory.Mapper) && !r.Dev && !isPeripheral(s, p.Dir)
		}) {
			return true
		}
	}
	return inventory.StoreSettings(s) != nil || slices.ContainsFunc(containers(s), func(c inventory.Service) bool { return c.Store() != "" }) ||
		slices.ContainsFunc(schemas(s), func(id index.ID) bool { return matches(s, s.Files[id], createTable) != nil })
}

// withLibraries returns the programs, and each project that is in none as if it were one.
func withLibraries(s *index.Snapshot) []*program {
	programs := slices.Clone(programsOf(s))
	projects := inventory.Projects(s)
	for i := range projects {
		p := &program{name: nameOf(&projects[i]), project: &projects[i], dir: projects[i].Dir}
		if p.project.Ecosystem != manifest.Make && !isPeripheral(s, p.dir) && !slices.ContainsFunc(programsOf(s), func(other *program) bool { return other.project == p.project }) {
			p.entries = []Evidence{{p.project.Manifests[0], 1, "declares it"}}
			p.fill(s)
			programs = append(programs, p)
		}
	}
	return programs
}

func deriveData(f *Flow) {
	databases := map[*program][]*Node{}
	programs := withLibraries(f.s)
	for _, p := range programs {
		var access []Evidence
		for _, r := range p.reliances() {
			if r.kind == inventory.Store {
				access = append(access, r.evidence...)
			}
		}
		if access == nil {
			continue
		}
		n := f.add(p.name, Node{Name: p.name, Kind: "data-access", Group: "code", About: "The files that load a store's client or name it.", Files: filesAt(f.s, access), Evidence: lists.Distinct(access)})
		f.rely(n, p, inventory.Store)
		for _, r := range p.reliances() {
			if r.name == anyDatabase || r.name == "MongoDB" || slices.Contains(relational, r.name) {
				databases[p] = append(databases[p], f.outside(r.name, r.kind, r.evidence[0]))
			}
		}
		if found := modelsIn(f.s, p.files); found != nil && databases[p] != nil {
			tables := f.addTables(p.name+".models", p.name+" models", "model", found, filesAt(f.s, found), databases[p])
			f.join(n, tables, "defines", 0, found...)
		}
	}
	f.addSchemas(programs, databases)
	for _, c := range containers(f.s) {
		if store := c.Store(); store != "" {
			at := Evidence{c.Path, c.Line, "image " + imageOf(c)}
			n := f.outside(store, inventory.Store, at)
			n.Evidence = lists.Distinct(append(n.Evidence, at))
		}
	}
}

func modelsIn(s *index.Snapshot, files []index.ID) (found []Evidence) {
	for _, id := range files {
		f := s.Files[id]
		if expression := models[path.Ext(f.Path)]; expression != "" && migrationsOf(f.Path) == "" && slices.ContainsFunc(modelWords, func(t terms.Term) bool { return f.Words.Count(t) > 0 }) {
			found = append(found, matches(s, f, expression)...)
		}
	}
	return found
}

// addSchemas adds a node for each folder that creates tables, and joins it to the databases of the nearest program above it.
func (f *Flow) addSchemas(programs []*program, databases map[*program][]*Node) {
	var dirs []string
	files, found := map[string][]index.ID{}, map[string][]Evidence{}
	for _, id := range schemas(f.s) {
		file := f.s.Files[id]
		dir := cmp.Or(migrationsOf(file.Path), file.Dir())
		if files[dir] == nil {
			dirs = append(dirs, dir)
		}
		files[dir], found[dir] = append(files[dir], id), append(found[dir], matches(f.s, file, createTable)...)
	}
	for _, dir := range dirs {
		var nearest *program
		for _, p := range programs {
			if databases[p] != nil && p.project != nil && slash.Within(dir, p.project.Dir) && (nearest == nil || len(p.project.Dir) > len(nearest.project.Dir)) {
				nearest = p
			}
		}
		if found[dir] != nil {
			f.addTables("schema."+dir, dir+"/", "schema", found[dir], files[dir], databases[nearest])
		}
	}
}

func (f *Flow) addTables(key, name, kind string, found []Evidence, files []index.ID, databases []*Node) *Node {
	names := lists.Distinct(lists.Map(found, func(e Evidence) string { return e.What }))
	n := f.add(key, Node{Name: name, Kind: kind, Shape: "document", Group: "tables", About: phrase.Count(len(names), "table") + ": " + phrase.Some(names, maxNamed), Files: files, Evidence: found})
	// No line ties a table to a database. The fewer the project has, the surer the tie.
	confidence := presumed
	if len(databases) > 1 {
		confidence = guessed
	}
	for _, database := range databases {
		f.join(n, database, "describes", confidence, found[0])
	}
	return n
}
