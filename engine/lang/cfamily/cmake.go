package cfamily

import (
	"maps"
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
)

// cmake runs the commands of CMake files that bear on including. It takes every branch of an if.
type cmake struct {
	*build
	seen map[string]bool
	// functions holds each function and macro, from its first command on.
	functions map[string][]invocation
	// depth counts the files and calls under way, and fuel the commands that may still run.
	depth, fuel int
	// branches numbers those of the ifs around the command, from the count of all so far.
	branches []int
	count    int
}

// directory is the state of one CMakeLists.txt, which those that it adds inherit.
type directory struct {
	dir string
	// top is the outermost CMakeLists.txt, within which the names of targets are unique.
	top       string
	variables map[string]string
	includes  folders
	own       []*target
}

func newCMake(b *build) *cmake {
	return &cmake{build: b, seen: map[string]bool{}, functions: map[string][]invocation{}}
}

// top reads a file that no other has added.
func (c *cmake) top(file string) {
	const maxCommands = 200_000
	c.fuel, c.branches = maxCommands, nil
	c.subdirectory(&directory{top: file, variables: map[string]string{"CMAKE_SOURCE_DIR": root + path.Dir(file)}}, path.Dir(file))
}

func (c *cmake) subdirectory(outer *directory, dir string) {
	file := path.Join(dir, "CMakeLists.txt")
	if c.seen[file] || !c.tree.IsFile(file) {
		return
	}
	c.seen[file] = true
	d := &directory{dir: dir, top: outer.top, variables: maps.Clone(outer.variables), includes: slices.Clone(outer.includes)}
	d.variables["CMAKE_CURRENT_SOURCE_DIR"] = root + dir
	c.file(d, file)
	c.declare(dir, d.includes, false)
	for _, t := range d.own {
		t.own = slices.Concat(d.includes, t.own)
	}
}

func (c *cmake) file(d *directory, file string) {
	commands, err := parseCMake(c.read(file))
	if err != nil {
		c.Fail(file, err)
	}
	outer := d.variables["CMAKE_CURRENT_LIST_DIR"]
	d.variables["CMAKE_CURRENT_LIST_DIR"] = root + path.Dir(file)
	c.run(d, commands)
	d.variables["CMAKE_CURRENT_LIST_DIR"] = outer
}

func (c *cmake) run(d *directory, commands []invocation) {
	c.depth++
	defer func() { c.depth-- }()
	for i := 0; i < len(commands) && c.depth < 2*maxNesting && c.fuel > 0; i++ {
		c.fuel--
		name, args := commands[i].name, c.arguments(d, commands[i])
		if c.branch(name); len(args) == 0 {
			continue
		}
		switch name {
		case "function", "macro", "foreach":
			end := blockEnd(commands, i)
			if name != "foreach" {
				c.functions[strings.ToLower(args[0])] = commands[i:end]
			} else {
				c.loop(d, args, commands[i+1:end])
			}
			i = end
		default:
			c.command(d, name, args)
		}
	}
}

func (c *cmake) branch(command string) {
	if len(c.branches) > 0 && (command == "elseif" || command == "else" || command == "endif") {
		c.branches = c.branches[:len(c.branches)-1]
	}
	if command == "if" || command == "elseif" || command == "else" {
		c.count++
		c.branches = append(c.branches, c.count)
	}
}

func blockEnd(commands []invocation, start int) int {
	name, depth := commands[start].name, 0
	for i := start; i < len(commands); i++ {
		if commands[i].name == name {
			depth++
		} else if strings.TrimPrefix(commands[i].name, "end") == name {
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(commands)
}

func (c *cmake) arguments(d *directory, command invocation) (args []string) {
	for _, arg := range command.args {
		arg = expandCMake(strings.TrimPrefix(arg, `"`), d.variables)
		if c.fuel -= len(arg) / 256; c.fuel < 0 {
			return nil
		}
		for item := range strings.SplitSeq(arg, ";") {
			if item != "" {
				args = append(args, withoutGenerators(item))
			}
		}
	}
	return args
}

func (c *cmake) loop(d *directory, args []string, body []invocation) {
	items := args[1:]
	if len(items) > 2 && items[0] == "IN" {
		if items = items[2:]; args[2] == "LISTS" {
			items = strings.Split(d.variables[items[0]], ";")
		}
	}
	for _, d.variables[args[0]] = range items {
		c.fuel--
		c.run(d, body)
	}
}

// call runs a function as if it were a macro, apart from its parameters.
func (c *cmake) call(d *directory, function []invocation, args []string) {
	params := function[0].args[1:]
	bound := map[string]string{"ARGV": strings.Join(args, ";"), "ARGN": strings.Join(args[min(len(params), len(args)):], ";")}
	for i, param := range params[:min(len(params), len(args))] {
		bound[param] = args[i]
	}
	for name, value := range bound {
		bound[name], d.variables[name] = d.variables[name], value
	}
	c.run(d, function[1:])
	for name, old := range bound {
		if d.variables[name] = old; old == "" {
			delete(d.variables, name)
		}
	}
}

func (c *cmake) command(d *directory, name string, args []string) {
	first, rest := args[0], args[1:]
	switch name {
	case "project":
		c.project(d, args)
	case "set":
		if end := slices.IndexFunc(rest, func(arg string) bool { return arg == "CACHE" || arg == "PARENT_SCOPE" }); end >= 0 {
			rest = rest[:end]
		}
		if d.variables[first] = strings.Join(rest, ";"); strings.HasSuffix(first, "_FLAGS") {
			c.declare(d.dir, flagFolders(strings.Fields(strings.Join(rest, " ")), c.relativeTo(d.dir)), false)
		}
	case "list":
		if first == "APPEND" && len(rest) > 0 && len(d.variables[rest[0]]) < maxValue {
			d.variables[rest[0]] += ";" + strings.Join(rest[1:], ";")
		}
	case "get_filename_component":
		if d.variables[first] = unknown; len(rest) > 1 && locate(d.dir, rest[0]) != "" {
			switch full := locate(d.dir, rest[0]); rest[1] {
			case "DIRECTORY", "PATH":
				d.variables[first] = root + path.Join(full, "..")
			case "ABSOLUTE", "REALPATH":
				d.variables[first] = root + full
			}
		}
	case "include":
		c.include(d, first)
	case "add_subdirectory":
		if dir := locate(d.dir, first); dir != "" {
			c.subdirectory(d, dir)
		}
	case "include_directories":
		if list := c.folders(d, args); first == "BEFORE" {
			d.includes = slices.Concat(list, d.includes)
		} else {
			d.includes = append(d.includes, list...)
		}
	case "configure_file":
		c.generated[path.Base(args[min(1, len(rest))])] = true
	case "generate_export_header":
		c.generated[strings.ToLower(first)+"_export.h"] = true
	case "add_library", "add_executable", "target_sources", "target_link_libraries", "target_include_directories":
		c.targetCommand(d, name, c.target(d.top+" "+first), rest)
	default:
		if function := c.functions[name]; function != nil {
			c.call(d, function, args)
		}
	}
}

func (c *cmake) project(d *directory, args []string) {
	d.variables["PROJECT_NAME"], d.variables["PROJECT_SOURCE_DIR"], d.variables[args[0]+"_SOURCE_DIR"] = args[0], root+d.dir, root+d.dir
	p := lang.Package{Dir: d.dir, Name: args[0], Manifest: path.Join(d.dir, "CMakeLists.txt")}
	if i := slices.Index(args, "DESCRIPTION"); i > 0 && i+1 < len(args) && !strings.ContainsAny(args[i+1], root+unknown) {
		p.Description = lang.Signature(args[i+1])
	}
	if !strings.ContainsAny(p.Name, root+unknown) {
		c.AddPackage(p)
	}
}

func (c *cmake) include(d *directory, name string) {
	candidates := []string{name}
	for dir := range strings.SplitSeq(d.variables["CMAKE_MODULE_PATH"], ";") {
		candidates = append(candidates, dir+"/"+name+".cmake")
	}
	for _, candidate := range candidates {
		if file := locate(d.dir, candidate); c.tree.IsFile(file) && !c.seen[d.dir+" "+file] {
			c.seen[d.dir+" "+file] = true
			c.file(d, file)
			return
		}
	}
}

func (c *cmake) folders(d *directory, args []string) (list folders) {
	branch := 0
	if len(c.branches) > 0 {
		branch = c.branches[len(c.branches)-1]
	}
	for _, arg := range args {
		if dir := c.relativeTo(d.dir)(arg); dir != "" {
			list = append(list, folder{dir: dir, branch: branch})
		}
	}
	return list
}

func (c *cmake) targetCommand(d *directory, name string, t *target, args []string) {
	switch {
	case name == "target_include_directories":
		var all folders
		visibility := ""
		for _, arg := range args {
			if arg == "PUBLIC" || arg == "PRIVATE" || arg == "INTERFACE" {
				visibility = arg
			}
			list := c.folders(d, []string{arg})
			if all = append(all, list...); visibility != "INTERFACE" {
				t.own = append(t.own, list...)
			}
			if visibility != "PRIVATE" && list != nil {
				t.public, c.offered[list[0].dir] = append(t.public, list...), true
			}
		}
		c.declare(d.dir, all, false)
	case name == "target_link_libraries" || slices.Contains(args, "ALIAS"):
		for _, arg := range args {
			t.links = append(t.links, d.top+" "+arg)
		}
	default:
		if name != "target_sources" && !slices.Contains(d.own, t) {
			d.own = append(d.own, t)
		}
		if d.variables["CMAKE_INCLUDE_CURRENT_DIR"] != "" && !slices.Contains(d.includes, folder{dir: d.dir}) {
			d.includes = slices.Insert(d.includes, 0, folder{dir: d.dir})
		}
		for _, arg := range args {
			c.compiles(t, locate(d.dir, arg))
		}
		if i := slices.Index(args, "BASE_DIRS"); i >= 0 { // of a file set of headers
			c.targetCommand(d, "target_include_directories", t, args[i:])
		}
	}
}
