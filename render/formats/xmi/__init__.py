"""XMI 2, in which modelling tools exchange class models. It holds no drawing."""
