package drift

import (
	"reflect"
	"strings"

	"corbel/engine/plan"
)

const nodePrefix = "node:"

// rewrite returns a copy of a record in which each path is replaced by what change returns for it.
// change is given the key of the front matter that the path is under.
func rewrite[R plan.Record](record R, change func(key string, p plan.Pattern) []plan.Pattern) R {
	old := reflect.ValueOf(record).Elem()
	now := reflect.New(old.Type())
	now.Elem().Set(old)
	for field, value := range old.Fields() {
		if key := keyOf(field); key != "-" {
			now.Elem().FieldByIndex(field.Index).Set(rewriteValue(value, key == "attachments", func(p plan.Pattern) []plan.Pattern { return change(key, p) }))
		}
	}
	return now.Interface().(R)
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return key
}

var patternType = reflect.TypeFor[plan.Pattern]()

// rewriteValue takes plain strings for paths too if attachments is set, apart from URLs.
func rewriteValue(old reflect.Value, attachments bool, change func(plan.Pattern) []plan.Pattern) reflect.Value {
	now := reflect.New(old.Type()).Elem()
	switch old.Kind() {
	case reflect.Struct:
		now.Set(old)
		for field, value := range old.Fields() {
			if keyOf(field) != "-" {
				now.FieldByIndex(field.Index).Set(rewriteValue(value, false, change))
			}
		}
	case reflect.Slice:
		written := map[plan.Pattern]bool{}
		for _, item := range old.Seq2() {
			if item.Type() != patternType && (!attachments || strings.Contains(item.String(), ":")) {
				now = reflect.Append(now, rewriteValue(item, false, change))
				continue
			}
			was := plan.Pattern(item.String())
			for _, p := range change(was) {
				if p == was || !written[p] {
					written[p], now = true, reflect.Append(now, reflect.ValueOf(p).Convert(item.Type()))
				}
			}
		}
	default:
		now.Set(old)
	}
	return now
}

// eachPath visits the paths of a record.
func eachPath(record plan.Record, visit func(key string, p plan.Pattern)) {
	rewrite(record, func(key string, p plan.Pattern) []plan.Pattern {
		visit(key, p)
		return []plan.Pattern{p}
	})
}
