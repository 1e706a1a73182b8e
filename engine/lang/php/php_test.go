package php_test

import (
	"strings"
	"testing"

	"corbel/engine/lang/langtest"
	"corbel/engine/lang/php"
)

func TestArchives(t *testing.T) { langtest.Run(t, php.Language{}) }

// FuzzPHP covers sources, composer.json and composer.lock.
func FuzzPHP(f *testing.F) { langtest.Fuzz(f, php.Language{}) }

func BenchmarkExtract(b *testing.B) {
	src := "<?php\nnamespace Shop;\nuse Shop\\Model\\Item;\nclass Cart {\n" + strings.Repeat(`
	/** @param Item[] $items */
	public function total(array $items, Tax $tax): int {
		foreach ($items as $item) {
			$this->sum += round($tax->on($item->price()));
		}
		return $this->sum;
	}`, 200) + "}\n"
	b.SetBytes(int64(len(src)))
	for b.Loop() {
		if _, err := (php.Language{}).Extract(".php", src); err != nil {
			b.Fatal(err)
		}
	}
}
