@tool
class_name Palette
extends RefCounted
## Colours that the pieces share. They are muted, so that the people stand out.

const WHITE: Color = Color("f7f1e3")
const STONE: Color = Color("e4d8c0")
const WOOD: Color = Color("a9805a")
const IRON: Color = Color("48524f")
const GLASS: Color = Color("52666f")
const TEAL: Color = Color("5f8f8c")
const LIGHT: Color = Color("ffe9a8")
