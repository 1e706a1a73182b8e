package slash

import "path"

// Closest returns the items whose paths share the most folders with dir. It may return items itself.
func Closest[T any](dir string, items []T, pathOf func(T) string) []T {
	for ; len(items) > 1 && dir != "." && dir != "/"; dir = path.Dir(dir) {
		var inside []T
		for _, item := range items {
			if Within(pathOf(item), dir) {
				inside = append(inside, item)
			}
		}
		if inside != nil {
			return inside
		}
	}
	return items
}
