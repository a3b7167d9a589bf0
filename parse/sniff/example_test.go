package sniff_test

import (
	"fmt"

	"github.com/flatiron/flatiron/parse/sniff"
)

func ExampleDetect() {
	sample := "Stock list\nid;item;price\n1;'bolt; zinc';4,50\n2;'washer';0,25\n"
	found, err := sniff.Detect([]byte(sample), true, sniff.Given{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(found.Dialect.Delimiter, found.Dialect.Quote, found.Columns, found.Preamble[0].Why)
	fmt.Println(found.Why(sniff.Header).Reason)
	// Output:
	// ; ' 3 a title
	// the first row has words above 2 columns of numbers or dates
}
