#define TWICE(x) .byt x,x
