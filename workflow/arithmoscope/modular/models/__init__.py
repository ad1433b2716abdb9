"""The modular networks: ours, Zhong et al.'s and a user's own."""
