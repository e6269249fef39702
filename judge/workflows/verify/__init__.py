"""`judge verify`: is a problem sound, and are its cases strong?"""
