package wiring

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"corbel/engine/document"
	"corbel/engine/index"
	"corbel/engine/lazy"
	"corbel/engine/wiring/sketch"
)

// defined reads the controllers of NestJS and Spring.
func (v *server) defined(class *object) {
	switch mod := class.scope.module; {
	case mod.isJVM() && importsAny(mod.File, springAnnotations) && v.annotation(class.class, class.scope, "FeignClient") == nil:
		root := &router{framework: spring, prefix: v.contextPath(mod)}
		v.eachMapping(class, func(methods []string, path string, f *function, c *call) {
			v.add(root, methods, text(path), v.handler(f, f.Node, c), c)
		})
	case importsAny(mod.File, "@nestjs/common"):
		if controller := v.annotation(class.class, class.scope, "Controller"); controller != nil {
			v.addNestController(class, controller)
		}
	}
}

const springAnnotations = "org.springframework.web.bind.annotation"

// annotation evaluates the arguments of a declaration's decorator of some name. It returns nil if there is none.
func (m *machine) annotation(n *sketch.Node, in *scope, name string) *call {
	if i := slices.IndexFunc(n.Decorators, func(d *sketch.Node) bool { return d.Is(sketch.Call) && d.LastName() == name }); i >= 0 {
		return m.callOf(n.Decorators[i], in)
	}
	return nil
}

// decoratedMethods returns the decorated methods of a class, overloads included.
func (m *machine) decoratedMethods(class *object) (found []*function) {
	for _, member := range class.class.Parts {
		if n := member.Part(1); n.Is(sketch.Func) && n.Decorators != nil {
			found = append(found, &function{Node: n, scope: class.scope})
		}
	}
	return found
}

// eachMapping visits what the annotations of a Spring class map, with the class's own prefixes.
func (m *machine) eachMapping(class *object, visit func(methods []string, path string, f *function, c *call)) {
	paths := func(c *call) (found []string) {
		if c != nil {
			if given, ok := c.arg(0, "value", "path", "url"); ok {
				for _, item := range m.items(given) {
					found = append(found, springProperty().ReplaceAllString(m.text(item), hole))
				}
				return found
			}
		}
		return []string{""}
	}
	outer := m.annotation(class.class, class.scope, "RequestMapping")
	if outer == nil {
		outer = m.annotation(class.class, class.scope, "HttpExchange")
	}
	for _, f := range m.decoratedMethods(class) {
		for _, d := range f.Decorators {
			kind := strings.TrimSuffix(strings.TrimSuffix(d.LastName(), "Mapping"), "Exchange")
			if !d.Is(sketch.Call) || kind == d.LastName() || kind != "Request" && verbOf(kind) == "" {
				continue
			}
			c := m.callOf(d, class.scope)
			methods := m.methods(list{text(kind), c.at(-1, "method")}, Any)
			for _, prefix := range paths(outer) {
				for _, path := range paths(c) {
					visit(methods, under(prefix, path), f, c)
				}
			}
		}
	}
}

// contextPath returns the prefix that the settings of a Spring application give all its routes.
func (v *server) contextPath(mod *module) string {
	root, _, _ := strings.Cut("/"+mod.Path, "/src/main/")
	for _, name := range []string{"application.properties", "application.yml", "application.yaml"} {
		if f := v.File(path.Join(strings.TrimPrefix(root, "/"), "src/main/resources", name)); f != nil {
			if prefix, _ := contextPathOf(v.Snapshot, f); prefix != "" {
				return springProperty().ReplaceAllString(prefix, hole)
			}
		}
	}
	return ""
}

var contextPathOf = index.PerContent(func(file, source string) (string, error) {
	if path.Ext(file) != ".properties" {
		root, err := document.YAML(source)
		return cmp.Or(root.At("server", "servlet", "context-path").Text, root.At("server.servlet.context-path").Text), err
	}
	for line := range strings.Lines(source) {
		if key, prefix, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "server.servlet.context-path" {
			return strings.TrimSpace(prefix), nil
		}
	}
	return "", nil
})

var springProperty = lazy.Regexp(`[$#]\{[^{}]*\}`)
