package asset

// mk1TableClasses are Mortal Kombat 1's own subclasses of DataTable.
var mk1TableClasses = []tableClass{
	{"/Script/MKInventory", "MKInventoryDataTable", DataTable},
	{"/Script/MK12", "MKDialogueTable", DataTable},
}
