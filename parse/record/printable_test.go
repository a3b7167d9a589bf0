package record_test

import (
	"fmt"

	"github.com/flatiron/flatiron/parse/record"
)

func ExamplePrintable() {
	fmt.Println(record.Printable(`C:\Zoë's "東京"`))
	fmt.Println(record.Printable("a\tb\r\n\x1b[2J\x00\x7f"))
	fmt.Println(record.Printable("caf\xe9 \u009b \u202e"))
	// Output:
	// C:\Zoë's "東京"
	// a\tb\r\n\x1b[2J\x00\x7f
	// caf\xe9 \u009b \u202e
}
