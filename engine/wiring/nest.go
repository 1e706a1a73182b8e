package wiring

import (
	"cmp"
	"path"
	"strings"

	"corbel/engine/wiring/sketch"
)

// nestApp is the NestJS application of one package. Its settings are usually read after its controllers.
type nestApp struct {
	root *router
	// versions has a router for each version that is named, and under "" one for the default.
	versions map[string]*router
	// mark comes before a version in a path, if inPaths is set.
	mark, usual string
	inPaths     bool
}

func (v *server) nestApp(mod *module) *nestApp {
	dir := mod.dir()
	for dir != "." && v.File(path.Join(dir, "package.json")) == nil {
		dir = path.Dir(dir)
	}
	if v.nestApps[dir] == nil {
		v.nestApps[dir] = &nestApp{root: &router{framework: nest}, versions: map[string]*router{}, mark: "v"}
	}
	return v.nestApps[dir]
}

func (app *nestApp) version(name string) *router {
	if app.versions[name] == nil {
		app.versions[name] = app.root.group("")
	}
	if version := cmp.Or(name, app.usual); app.inPaths && version != "" && version != hole {
		app.versions[name].prefix = app.mark + version
	}
	return app.versions[name]
}

func (v *server) configureNest(c *call) {
	app, options := v.nestApp(c.in.module), c.at(0)
	if c.name == "setGlobalPrefix" {
		app.root.prefix = v.text(options)
		return
	}
	kind, given := v.field(options, "type")
	name, _ := v.force(kind).(outside)
	app.inPaths, app.usual = !given || strings.HasSuffix(string(name), ".URI"), v.option(v.field(options, "defaultVersion"))
	if mark, given := v.field(options, "prefix"); given {
		app.mark = strings.Join(v.texts(mark), "")
	}
	for name := range app.versions {
		app.version(name)
	}
}

func (v *server) addNestController(class *object, controller *call) {
	app := v.nestApp(class.scope.module)
	prefixes, given := controller.arg(0)
	versions, versioned := v.field(prefixes, "version")
	if _, isTable := v.force(prefixes).(*object); isTable {
		prefixes, given = v.field(prefixes, "path")
	}
	if !given {
		prefixes = text("")
	}
	if !versioned {
		versions = text("")
	}
	for _, f := range v.decoratedMethods(class) {
		versions := versions
		if own := v.annotation(f.Node, class.scope, "Version"); own != nil {
			versions = own.at(0)
		}
		for _, decorator := range f.Decorators {
			verb := cmp.Or(verbOf(decorator.LastName()), map[string]string{"Sse": "GET", "All": Any}[decorator.LastName()])
			if verb == "" || !decorator.Is(sketch.Call) {
				continue
			}
			c := v.callOf(decorator, class.scope)
			for _, version := range v.items(versions) {
				for _, prefix := range v.items(prefixes) {
					v.add(app.version(v.text(version)).group(v.text(prefix)), []string{verb}, append(c.args, text(""))[0], v.handler(f, f.Node, c), c)
				}
			}
		}
	}
}
