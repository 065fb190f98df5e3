int puts(const char *);

/* The test comes too late. */
int share(int people) {
  int each = 120 / people;
  if (people == 0) {
    puts("nobody");
    return -1;
  }
  return each;
}

/* The compiler can see the zero. */
int warn(int x) {
  int zero = 0;
  puts("dividing");
  return x / zero;
}

/* And the null pointer. */
int peek(int wanted) {
  int *nowhere = 0;
  return wanted ? *nowhere : 7;
}
